import { PostgreSqlDriver } from '@mikro-orm/postgresql';
import pg from 'pg';
import { POSTGRES_DDL } from '../migrations/ddl.ts';
import type { Dialect, Send } from './dialect.ts';
import { POSTGRES_BULK } from './postgres-bulk.ts';
import { sendWithoutJit } from './postgres-jit.ts';
import { BEGIN, EXCLUSIVE_LOCK } from './postgres-lock.ts';
import { sharedWrites } from './postgres-shared-writes.ts';
import { PostgresSockets } from './postgres-sockets.ts';

const CLOCK_SQL = 'select extract(epoch from clock_timestamp())::float8 * 1000 as clock';

/**
 * Detects a restored dump. The comment on `head` records the table's OID and the cluster's id. A
 * dump preserves the comment, but the restored table has another OID or is in another cluster.
 */
const IDENTITY_SQL = `
  select obj_description('head'::regclass, 'pg_class') as noted,
    format('Table %s of cluster %s', 'head'::regclass::oid, system_identifier) as actual
  from pg_control_system()`;

export function postgres(url: string): Dialect {
  const sockets = new PostgresSockets();
  let clockOffset = performance.timeOrigin;

  async function readClock(send: Send): Promise<void> {
    const sentAt = performance.now();
    const [{ clock }] = (await send({ sql: CLOCK_SQL })) as [{ clock: number }];
    // The database read its clock at some time between the request and the response. Adjusting the
    // offset only as far as that requires keeps the precision of the fastest round trip so far.
    clockOffset = Math.min(Math.max(clockOffset, clock - performance.now()), clock - sentAt);
  }

  return {
    options: {
      driver: PostgreSqlDriver,
      clientUrl: url,
      driverOptions: {
        acquireConnectionTimeout: 5000,
        // MikroORM drops a URL's parameters, including `sslmode`, so the URL is passed straight to
        // pg.
        connection: {
          connectionString: url,
          application_name: 'runledger',
          connectionTimeoutMillis: 5000,
          query_timeout: 30_000,
          keepAlive: true,
          stream: sockets.create,
        },
      },
      pool: { min: 2, max: 10 },
    },
    ddl: POSTGRES_DDL,
    bulk: POSTGRES_BULK,
    shared: true,
    sharedWrites: sharedWrites(readClock),
    onQueryError: sockets.onQueryError,

    roundTrip: (client, statements) =>
      sendWithoutJit(client as pg.Client, statements).catch((error: unknown) => {
        sockets.onQueryError(error as Error);
        throw error;
      }),
    begin: (send) => Promise.all([send(BEGIN), send(EXCLUSIVE_LOCK), readClock(send)]),
    async lockForMigration(execute) {
      await execute('set local statement_timeout = 0');
      await execute(EXCLUSIVE_LOCK.sql);
    },
    now: () => Math.floor(performance.now() + clockOffset),

    async markAsLive(send) {
      const [{ noted, actual }] = (await send({ sql: IDENTITY_SQL })) as [
        { noted: string | null; actual: string },
      ];
      if (noted !== actual)
        await send({ sql: `comment on table head is ${pg.escapeLiteral(actual)}` });
      return noted !== actual;
    },
    close: () => undefined,
  };
}
