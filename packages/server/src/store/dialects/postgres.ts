import { randomUUID } from 'node:crypto';
import { PostgreSqlDriver } from '@mikro-orm/postgresql';
import { POSTGRES_DDL } from '../migrations/ddl.ts';
import type { Dialect } from './dialect.ts';
import { POSTGRES_BULK } from './postgres-bulk.ts';
import { PostgresSockets } from './postgres-sockets.ts';

/** "runl" in ASCII. Advisory locks are scoped to one database. */
const WRITE_LOCK = 0x72756e6c;
/** Other servers know one that takes requests by the name of the connection that it writes on. */
const SERVING = 'runledger-serving-';

/**
 * A server that stalls inside a transaction is cut off, so that the others can write. Only TCP can
 * tell of one that vanishes in the middle of a statement, and left to itself it takes two hours.
 * A database set to acknowledge commits before they are on disk would break the first promise.
 */
const LOCK = `
  select set_config('idle_in_transaction_session_timeout', '5s', true),
    set_config('tcp_keepalives_idle', '5', false),
    set_config('tcp_keepalives_interval', '5', false),
    set_config('tcp_user_timeout', '15000', false),
    case when current_setting('synchronous_commit') = 'off'
      then set_config('synchronous_commit', 'on', true) end,
    pg_advisory_xact_lock(${WRITE_LOCK})`;

/** A dump keeps a table's comment, but not the cluster and the table that the comment names. */
const HOME = `
  select obj_description('head'::regclass, 'pg_class') as noted,
    format('Table %s of cluster %s', 'head'::regclass::oid, system_identifier) as actual
  from pg_control_system()`;

export function postgres(url: string): Dialect {
  const id = randomUUID();
  let name = `runledger-${id}`;
  const address = new URL(url);
  address.searchParams.set('application_name', name);
  const sockets = new PostgresSockets();
  let offset = performance.timeOrigin;

  return {
    options: {
      driver: PostgreSqlDriver,
      clientUrl: url,
      driverOptions: {
        acquireConnectionTimeout: 5000,
        // MikroORM drops a URL's parameters, `sslmode` among them, so pg reads the URL itself.
        connection: {
          connectionString: address.href,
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
    onQueryError: sockets.onQueryError,

    async lock(em) {
      await em.execute(LOCK);
      const asked = performance.now();
      const { clock } = await em.execute<{ clock: number }>(
        `select extract(epoch from clock_timestamp())::float8 * 1000 as clock,
           set_config('application_name', ?, false)`,
        [name],
        'get',
      );
      // The database read its clock between the question and the answer. Moving the offset no
      // further than that demands keeps the precision of the quickest round trip so far.
      offset = Math.min(Math.max(offset, clock - performance.now()), clock - asked);
    },
    now: () => Math.floor(performance.now() + offset),

    showAsServing() {
      name = `${SERVING}${id}`;
    },
    async isAlone(em) {
      const others = await em.execute(
        `select 1 from pg_stat_activity
         where datname = current_database() and application_name like ? and application_name <> ?`,
        [`${SERVING}%`, name],
      );
      return others.length === 0;
    },
    async adopt(em) {
      const { noted, actual } = await em.execute<{ noted: string | null; actual: string }>(
        HOME,
        [],
        'get',
      );
      if (noted !== actual) await em.execute('comment on table head is ?', [actual]);
      return noted !== actual;
    },
    close: () => undefined,
  };
}
