import type { ColumnType } from '../tables/table.ts';
import { type BulkSql, fieldsOf, valueOf } from './bulk-sql.ts';

const AS_JSON: Record<ColumnType, (field: string) => string> = {
  text: (field) => field,
  bigint: (field) => field,
  json: (field) => `json(${field})`,
  boolean: (field) => `json(iif(${field}, 'true', 'false'))`,
  // Left to itself, SQLite writes fifteen digits.
  float8: (field) => `json(iif(${field} is null, null, printf('%!.17g', ${field})))`,
};

/** Half the cost of one row at a time. More gain little, and each size is prepared anew. */
const ROWS_PER_INSERT = 16;

/** A row crosses from libsql as one JSON text, which is far quicker than value by value. */
export const SQLITE_BULK: BulkSql = {
  selection(columns) {
    const pairs = columns.map(
      ({ property, fieldName, type }) => `'${property}', ${AS_JSON[type](`"${fieldName}"`)}`,
    );
    return `json_object(${pairs.join()}) as json`;
  },

  decode: <Row>(result: readonly object[]) =>
    (result as { json: string }[]).map(({ json }) => JSON.parse(json) as Row),

  // A cross join fixes the order of the loops: each match is sought in an index.
  matching({ name }, where, keys, matches) {
    const equal = keys.map(
      ({ fieldName }, at) => `${name}."${fieldName}" = wanted.value ->> ${at}`,
    );
    return {
      sql: `select ${name}.* from json_each(?) wanted cross join ${name}
            where ${where} and ${equal.join(' and ')}`,
      bindings: [JSON.stringify(matches.map((match) => keys.map((key) => valueOf(key, match))))],
      options: { recurs: true },
    };
  },

  insert({ name, columns }, rows, onConflict) {
    const tuple = `(${columns.map(() => '?').join()})`;
    const steps = [];
    for (let at = 0; at < rows.length; at += ROWS_PER_INSERT) {
      const some = rows.slice(at, at + ROWS_PER_INSERT);
      const tuples = some.map(() => tuple).join();
      const bindings = [];
      for (const row of some) {
        for (const column of columns) {
          const value = valueOf(column, row);
          bindings.push(typeof value === 'boolean' ? Number(value) : value);
        }
      }
      const sql = `insert into ${name} (${fieldsOf(columns)}) values ${tuples} ${onConflict}`;
      steps.push({ sql, bindings });
    }
    return { sql: `insert into ${name}`, options: { steps } };
  },
};
