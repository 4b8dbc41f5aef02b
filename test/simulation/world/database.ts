import Sqlite from 'libsql';
import { SQLITE_DDL } from '../../../packages/server/src/store/migrations/ddl.ts';
import { MIGRATIONS } from '../../../packages/server/src/store/migrations/index.ts';
import { statementsOf } from '../../../packages/server/src/store/migrations/steps.ts';

/** A quoted string, or an instant. MikroORM quotes the instants that it writes into a query. */
const LITERAL = /'(\d{13})'|'[^']*'|\b(\d{13})\b/g;
const WRITTEN_TABLE = /^\s*(?:insert into|update|delete from)\s+["`]?(\w+)/;
const MAX_PREPARED = 5000;

interface Prepared {
  readonly statement: Sqlite.Statement;
  /** The table that it changes, if any. */
  readonly writes: string | undefined;
  readonly returnsRows: boolean;
}

/**
 * One SQLite database in memory, with the product's schema. Every seed and every simulated server
 * uses the same connection, so that a statement is prepared only once.
 */
export class Database {
  private readonly sqlite = new Sqlite(':memory:');
  private readonly prepared = new Map<string, Prepared>();
  /** The tables that the open transaction has written to. Undefined if none is open. */
  private written: Set<string> | undefined;

  constructor() {
    const steps = Object.values(MIGRATIONS).flatMap((stepsFor) => stepsFor(SQLITE_DDL));
    for (const sql of steps.flatMap(statementsOf)) this.sqlite.exec(sql);
  }

  get inTransaction() {
    return this.written !== undefined;
  }

  clear() {
    if (this.inTransaction) this.rollBack();
    if (this.prepared.size > MAX_PREPARED) this.prepared.clear();
    this.sqlite.exec('pragma foreign_keys = off');
    for (const { name } of this.query("select name from sqlite_schema where type = 'table'"))
      this.sqlite.exec(`delete from ${name}`);
    this.sqlite.exec('pragma foreign_keys = on');
  }

  begin() {
    this.sqlite.exec('begin');
    this.written = new Set();
  }

  /** Returns the tables that the transaction wrote to. */
  commit(): ReadonlySet<string> {
    const written = this.written!;
    this.sqlite.exec('commit');
    this.written = undefined;
    return written;
  }

  rollBack() {
    this.written = undefined;
    if (this.sqlite.inTransaction) this.sqlite.exec('rollback');
  }

  columnsOf(sql: string) {
    return this.prepare(sql)
      .statement.columns()
      .map(({ name }) => name);
  }

  query(sql: string, bindings: readonly unknown[] = []): any[] {
    if (bindings.length === 0) [sql, bindings] = bindInstants(sql);
    const { statement, writes, returnsRows } = this.prepare(sql);
    if (writes) this.written!.add(writes);
    if (returnsRows) return statement.all(bindings);
    statement.run(bindings);
    return [];
  }

  private prepare(sql: string) {
    let prepared = this.prepared.get(sql);
    if (!prepared) {
      const statement = this.sqlite.prepare(sql);
      prepared = { statement, writes: WRITTEN_TABLE.exec(sql)?.[1], returnsRows: statement.reader };
      this.prepared.set(sql, prepared);
    }
    return prepared;
  }
}

/** Turns instants into parameters, so that the same statement serves at every time. */
function bindInstants(sql: string): [string, bigint[]] {
  const instants: bigint[] = [];
  const text = sql.replace(LITERAL, (literal, quoted?: string, bare?: string) => {
    const instant = quoted ?? bare;
    if (instant === undefined) return literal;
    instants.push(BigInt(instant));
    return '?';
  });
  return [text, instants];
}

export const database = new Database();
