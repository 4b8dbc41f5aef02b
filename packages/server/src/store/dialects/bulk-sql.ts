import type { Column, Table } from '../tables/table.ts';

export interface Statement {
  readonly sql: string;
  readonly bindings?: readonly unknown[];
  /** For SQLite's client. */
  readonly options?: {
    /** Its text holds no value, so it is prepared once. */
    readonly recurs?: boolean;
    /** Statements that recur, to be run in its place. */
    readonly steps?: readonly Omit<Statement, 'options'>[];
  };
}

/**
 * How a database reads and writes many rows at once. Every report goes through these, and they
 * cost a fifth of what MikroORM's query builder and hydration do.
 */
export interface BulkSql {
  /** What to select from a table's rows, for `decode` to read. */
  selection<Row>(columns: readonly Column<Row>[]): string;
  decode<Row>(result: readonly object[]): Row[];
  /** The rows that meet `where`, and equal one of the matches in the `keys`. */
  matching<Row extends object>(
    table: Table<Row>,
    where: string,
    keys: readonly Column<Row>[],
    matches: readonly Partial<Row>[],
  ): Statement;
  insert<Row extends object>(
    table: Table<Row>,
    rows: readonly Row[],
    onConflict: string,
  ): Statement;
}

export const fieldsOf = <Row>(columns: readonly Column<Row>[]): string =>
  columns.map(({ fieldName }) => `"${fieldName}"`).join();

export function valueOf<Row>({ property, type }: Column<Row>, row: Partial<Row>): unknown {
  const value = row[property] ?? null;
  return type === 'json' && value !== null ? JSON.stringify(value) : value;
}
