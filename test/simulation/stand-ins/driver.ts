// Stands in for the modules with which `store/store.ts` opens and migrates its database, and which
// `run.js` replaces. The product's own SQL goes straight to the simulation's database, because
// knex and a file would take half of a seed's time, and because two servers must share it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Statement } from '../../../packages/server/src/store/dialects/bulk-sql.ts';
import type { Dialect } from '../../../packages/server/src/store/dialects/dialect.ts';
import { sqlite as realSqlite } from '../../../packages/server/src/store/dialects/sqlite.ts';
import { database } from '../world/database.ts';
import { CachedQueryBuilder, platform } from './query-builder.ts';

/** How one simulated server process reaches the database. */
export interface Connection {
  /** Whether other servers use the database too, as they can on PostgreSQL. */
  readonly shared: boolean;
  /** Calls `proceed` to commit. If it throws first, the transaction is rolled back. */
  commit(proceed: () => ReadonlySet<string>): void;
}

type SimulatedDialect = Dialect & { readonly connection: Connection };

const folder = mkdtempSync(join(tmpdir(), 'runledger-simulation-'));
const SQLITE = realSqlite(join(folder, 'unused.db'));
SQLITE.close();
rmSync(folder, { recursive: true });

/** Returns the `database` option of `startLedger` for a simulated server. */
export const databaseOption = (connection: Connection) => ({ file: connection as never });

export const sqlite = (connection: Connection): SimulatedDialect => ({
  ...SQLITE,
  connection,
  shared: connection.shared,
  roundTrip: (_, statements) =>
    new Promise((resolve) => resolve(statements.map((each) => execute(connection, each)))),
  close: () => undefined,
});

function execute(connection: Connection, { sql, bindings, options }: Statement) {
  if (sql === 'begin') database.begin();
  else if (sql === 'commit') connection.commit(() => database.commit());
  else if (sql === 'rollback') database.rollBack();
  else if (!options?.steps) return database.query(sql, bindings);
  for (const step of options?.steps ?? []) database.query(step.sql, step.bindings);
  return [];
}

export const connect = () => ({ close: () => undefined });

export const migrate = () => undefined;

/** The parts of an entity manager that the store uses. */
export const fork = () => ({
  getPlatform: () => platform,
  createQueryBuilder: (schema: { name: unknown }) => new CachedQueryBuilder(schema),
});

/** Settles when the last server to ask for the one connection has given it back. */
let released: Promise<unknown> = Promise.resolve();

export function withConnection<Result>(_orm: unknown, work: () => Promise<Result>) {
  const result = released.then(work);
  released = result.catch(() => undefined);
  return result;
}
