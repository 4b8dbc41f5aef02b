import type { Column } from '../tables/table.ts';
import { type BulkSql, columnList, columnValue } from './bulk-sql.ts';

const unnest = <Row>(columns: readonly Column<Row>[]): string =>
  `unnest(${columns.map(({ type }) => `?::${type}[]`).join()})`;

const columnArrays = <Row>(
  columns: readonly Column<Row>[],
  rows: readonly Partial<Row>[],
): unknown[] => columns.map((column) => rows.map((row) => columnValue(column, row)));

/** Rows are sent as one array for each column. */
export const POSTGRES_BULK: BulkSql = {
  // pg returns a bigint as a string, but a float8 as a number.
  selectList: (columns) =>
    columns
      .map(
        ({ property, fieldName, type }) =>
          `"${fieldName}"${type === 'bigint' ? '::float8' : ''} as "${property}"`,
      )
      .join(),

  decode: <Row>(result: readonly object[]) => result as Row[],

  // `offset 0` forces an index look-up for each match, whatever the planner's statistics say.
  selectMatching({ name }, where, keys, matches) {
    const equalities = keys.map(({ fieldName }) => `"${fieldName}" = wanted."${fieldName}"`);
    return {
      sql: `select found.* from ${unnest(keys)} wanted (${columnList(keys)}), lateral
            (select * from ${name} where ${where} and ${equalities.join(' and ')} offset 0) found`,
      bindings: columnArrays(keys, matches),
    };
  },

  insert({ name, columns }, rows, onConflict, computed) {
    const values = columns.map(
      ({ property, fieldName }) => computed?.[property] ?? `"${fieldName}"`,
    );
    return {
      sql: `insert into ${name} (${columnList(columns)}) select ${values.join()}
            from ${unnest(columns)} given (${columnList(columns)}) ${onConflict}`,
      bindings: columnArrays(columns, rows),
    };
  },
};
