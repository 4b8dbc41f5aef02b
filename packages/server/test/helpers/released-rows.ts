// The rows of the tables that the compact schema rebuilds, in the form that release 0.1.0 stored.
import { queryPostgres } from '@runledger/test-support/databases';
import Sqlite from 'libsql';
import type { Database, Store } from '../../src/store/store.ts';
import {
  affectedCohorts,
  attempts,
  decisions,
  events,
  holds,
  runs,
  type Table,
} from '../../src/store/tables/index.ts';

const TABLES = [runs, attempts, events, decisions, holds, affectedCohorts] as Table<any>[];

type Rows = Record<string, Record<string, string | null>[]>;

function asText(value: string | number | boolean | object | null) {
  if (value === null) return null;
  if (typeof value === 'object') return JSON.stringify(value);
  return String(typeof value === 'boolean' ? Number(value) : value);
}

const releasedName = ({ type, property, fieldName }: Table<any>['columns'][number]) =>
  type === 'name' ? property : fieldName;

const sorted = (rows: Rows[string]) =>
  rows
    .map((row) => [JSON.stringify(row), row] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, row]) => row);

async function selectAll(database: Database, table: string): Promise<any[]> {
  if ('url' in database) return queryPostgres(database.url, `select * from ${table}`);
  const sqlite = new Sqlite(database.file);
  const rows = sqlite.prepare(`select * from ${table}`).all();
  sqlite.close();
  return rows;
}

/** Reads a database that has not been migrated. */
export async function releasedRows(database: Database) {
  const found: Rows = {};
  for (const { name, columns } of TABLES) {
    found[name] = sorted(
      (await selectAll(database, name)).map((row) =>
        Object.fromEntries(
          columns
            .map(releasedName)
            .filter((column) => column in row)
            .map((column) => [column, asText(row[column])]),
        ),
      ),
    );
  }
  return found;
}

/** Reads the columns that `released` has, through the store. */
export async function migratedRows({ db }: Store, released: Rows) {
  const found: Rows = {};
  for (const table of TABLES) {
    const columns = table.columns.filter((each) => releasedName(each) in released[table.name]![0]!);
    found[table.name] = sorted(
      (await db.find(table, {})).map((row) =>
        Object.fromEntries(columns.map((each) => [releasedName(each), asText(row[each.property])])),
      ),
    );
  }
  return found;
}
