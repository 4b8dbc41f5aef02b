import { PostgreSqlDriver } from '@mikro-orm/postgresql';
import { POSTGRES_DDL } from '../migrations/ddl.ts';
import type { Dialect } from './dialect.ts';
import { POSTGRES_BULK } from './postgres-bulk.ts';
import { PostgresSockets } from './postgres-sockets.ts';

/** "runl" in ASCII. Advisory locks are scoped to one database. */
const WRITE_LOCK_ID = 0x72756e6c;

/**
 * Takes the write lock, and configures the transaction. Nothing outlasts it, because a connection
 * pooler may give the next transaction another session.
 * - A server that stalls inside a transaction is disconnected, so that the others can write.
 * - Only TCP can detect a server that vanishes in the middle of a statement, and with the default
 *   keep-alive settings that takes two hours.
 * - `synchronous_commit` must not be off, or an acknowledged write could be lost in a crash.
 */
const LOCK_SQL = `
  select set_config('idle_in_transaction_session_timeout', '5s', true),
    set_config('tcp_keepalives_idle', '5', true),
    set_config('tcp_keepalives_interval', '5', true),
    set_config('tcp_user_timeout', '15000', true),
    case when current_setting('synchronous_commit') = 'off'
      then set_config('synchronous_commit', 'on', true) end,
    pg_advisory_xact_lock(${WRITE_LOCK_ID})`;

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
    onQueryError: sockets.onQueryError,

    async lock(em) {
      await em.execute(LOCK_SQL);
      const sentAt = performance.now();
      const { clock } = await em.execute<{ clock: number }>(
        'select extract(epoch from clock_timestamp())::float8 * 1000 as clock',
        [],
        'get',
      );
      // The database read its clock at some time between the request and the response. Adjusting
      // the offset only as far as that requires keeps the precision of the fastest round trip so
      // far.
      clockOffset = Math.min(Math.max(clockOffset, clock - performance.now()), clock - sentAt);
    },
    now: () => Math.floor(performance.now() + clockOffset),

    async markAsLive(em) {
      const { noted, actual } = await em.execute<{ noted: string | null; actual: string }>(
        IDENTITY_SQL,
        [],
        'get',
      );
      if (noted !== actual) await em.execute('comment on table head is ?', [actual]);
      return noted !== actual;
    },
    close: () => undefined,
  };
}
