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

const selectLists = new Map<unknown, string>();
const BULK: Dialect['bulk'] = {
  ...SQLITE.bulk,
  selectList(columns) {
    if (!selectLists.has(columns)) selectLists.set(columns, SQLITE.bulk.selectList(columns));
    return selectLists.get(columns)!;
  },
};

/** Returns the `database` option of `startLedger` for a simulated server. */
export const databaseOption = (connection: Connection) => ({ file: connection as never });

export const sqlite = (connection: Connection): SimulatedDialect => ({
  ...SQLITE,
  bulk: BULK,
  connection,
  shared: connection.shared,
  close: () => undefined,
});

/** Settles when the open transaction ends. Every other statement waits for it. */
let openTransaction: Promise<unknown> | undefined;

/** The parts of an entity manager and of knex's client that the store uses. */
class Session {
  readonly client = this;

  constructor(private readonly isInTransaction: boolean) {}

  getTransactionContext = () => this;
  getPlatform = () => platform;
  createQueryBuilder = (schema: { name: unknown }) => new CachedQueryBuilder(schema);
  acquireConnection = () => undefined;
  releaseConnection = () => undefined;

  async query(_connection: undefined, { sql, bindings, options }: Statement) {
    while (!this.isInTransaction && database.inTransaction) await openTransaction;
    if (!options?.steps) return { response: database.query(sql, bindings) };
    for (const step of options.steps) database.query(step.sql, step.bindings);
    return { response: [] };
  }

  async execute(sql: string, params: unknown[] = []) {
    return (await this.query(undefined, { sql: platform.formatQuery(sql, params) })).response;
  }

  async nativeDelete(schema: { name: unknown }, filter: object) {
    const sql = this.createQueryBuilder(schema).delete(filter).getFormattedQuery();
    await this.query(undefined, { sql });
  }
}

export const connect = ({ connection }: SimulatedDialect) => ({
  connection,
  close: () => undefined,
});

export const migrate = () => undefined;

export const fork = () => new Session(false);

export function inTransaction<Result>(
  { connection }: { connection: Connection },
  work: (session: Session) => Promise<Result>,
) {
  async function transact() {
    try {
      const result = await work(new Session(true));
      connection.commit(() => database.commit());
      return result;
    } finally {
      if (database.inTransaction) database.rollBack();
    }
  }
  database.begin();
  const transaction = transact();
  openTransaction = transaction.catch(() => undefined);
  return transaction;
}
