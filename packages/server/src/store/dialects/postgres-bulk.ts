import type { Column } from '../tables/table.ts';
import { type BulkSql, fieldsOf, valueOf } from './bulk-sql.ts';

const unnest = <Row>(columns: readonly Column<Row>[]): string =>
  `unnest(${columns.map(({ type }) => `?::${type}[]`).join()})`;

const arraysOf = <Row>(columns: readonly Column<Row>[], rows: readonly Partial<Row>[]): unknown[] =>
  columns.map((column) => rows.map((row) => valueOf(column, row)));

/** Rows travel as one array for each column. */
export const POSTGRES_BULK: BulkSql = {
  // pg answers a bigint as text, and a float8 as a number.
  selection: (columns) =>
    columns
      .map(
        ({ property, fieldName, type }) =>
          `"${fieldName}"${type === 'bigint' ? '::float8' : ''} as "${property}"`,
      )
      .join(),

  decode: <Row>(result: readonly object[]) => result as Row[],

  // `offset 0` fixes the plan, whatever the statistics say: each match is sought in an index.
  matching({ name }, where, keys, matches) {
    const equal = keys.map(({ fieldName }) => `"${fieldName}" = wanted."${fieldName}"`);
    return {
      sql: `select found.* from ${unnest(keys)} wanted (${fieldsOf(keys)}), lateral
            (select * from ${name} where ${where} and ${equal.join(' and ')} offset 0) found`,
      bindings: arraysOf(keys, matches),
    };
  },

  insert: ({ name, columns }, rows, onConflict) => ({
    sql: `insert into ${name} (${fieldsOf(columns)}) select * from ${unnest(columns)} ${onConflict}`,
    bindings: arraysOf(columns, rows),
  }),
};
