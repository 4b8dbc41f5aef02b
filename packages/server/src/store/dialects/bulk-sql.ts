import type { Column, Table } from '../tables/table.ts';

export interface Statement {
  readonly sql: string;
  readonly bindings?: readonly unknown[];
  /** Options that only the SQLite client reads. */
  readonly options?: {
    /** The SQL text contains no values, so the prepared statement can be cached and reused. */
    readonly cachePrepared?: boolean;
    /** Statements to run instead of this one. Each is prepared once and cached. */
    readonly steps?: readonly Omit<Statement, 'options'>[];
  };
}

/**
 * Builds the SQL that reads and writes many rows at once. Every report uses it, because it costs a
 * fifth of what MikroORM's query builder and hydration do.
 */
export interface BulkSql {
  /** The select list for these columns, in the form that `decode` reads. */
  selectList<Row>(columns: readonly Column<Row>[]): string;
  decode<Row>(result: readonly object[]): Row[];
  /** Selects the rows that satisfy `where` and equal one of `matches` in the `keys` columns. */
  selectMatching<Row extends object>(
    table: Table<Row>,
    where: string,
    keys: readonly Column<Row>[],
    matches: readonly Partial<Row>[],
  ): Statement;
  insert<Row extends object>(
    table: Table<Row>,
    rows: readonly Row[],
    onConflict: string,
    /** SQL to store in place of a property's value, which it can name. Only for PostgreSQL. */
    computed?: Partial<Record<keyof Row, string>>,
  ): Statement;
}

export const columnList = <Row>(columns: readonly Column<Row>[]): string =>
  columns.map(({ fieldName }) => `"${fieldName}"`).join();

export function columnValue<Row>({ property, type }: Column<Row>, row: Partial<Row>): unknown {
  const value = row[property] ?? null;
  return type === 'json' && value !== null ? JSON.stringify(value) : value;
}
