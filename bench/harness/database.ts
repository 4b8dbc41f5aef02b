import Sqlite from 'libsql';
import { queryPostgres } from './postgres.ts';
import type { Database } from './server.ts';

export async function runSql(
  database: Database,
  statement: string,
): Promise<Record<string, unknown>[]> {
  if ('url' in database) return queryPostgres(database.url, statement);
  const sqlite = new Sqlite(database.file);
  try {
    sqlite.exec('pragma cache_size = -1000000');
    if (statement.startsWith('select')) return sqlite.prepare(statement).all() as [];
    sqlite.exec(statement);
    return [];
  } finally {
    sqlite.close();
  }
}

export const selectNumber = async (database: Database, value: string): Promise<number> =>
  Number((await runSql(database, `select ${value} as value`))[0]?.value);

/**
 * The size of the tables and indexes in bytes, including dead rows left by updates but not the
 * write-ahead log.
 */
export const readDatabaseSize = (database: Database): Promise<number> =>
  selectNumber(
    database,
    'url' in database
      ? 'pg_database_size(current_database())'
      : '(select page_count * page_size from pragma_page_count, pragma_page_size)',
  );
