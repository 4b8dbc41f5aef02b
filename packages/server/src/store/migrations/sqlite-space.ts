// The memory and the disk space that migrating an SQLite file takes.
import { dirname } from 'node:path';
import type { Execute, Progress } from './steps.ts';

const MIN_FREE_PAGES = 256;

/**
 * Has SQLite sort and vacuum in files, and not in memory. They go beside the database, because a
 * container may have no other place to write to. They have no name, so a crash leaves none behind.
 */
export async function withTemporaryFiles(
  execute: Execute,
  work: () => Promise<void>,
): Promise<void> {
  const [main] = await execute(`select file from pragma_database_list where name = 'main'`);
  const folder = dirname(String(main?.file)).replaceAll("'", "''");
  await execute(`pragma temp_store_directory = '${folder}'`);
  await execute('pragma temp_store = file');
  await work();
  await execute('pragma temp_store = memory');
  await execute(`pragma temp_store_directory = ''`);
}

/**
 * Shrinks the file, if a migration has asked for that by creating the table `vacuum_due`. A vacuum
 * cannot be part of the migration's transaction, so the table stays until it has been done.
 */
export async function releaseFreeSpace(
  execute: Execute,
  report: (progress: Progress) => void,
): Promise<void> {
  const [due] = await execute(
    `select freelist_count as free from sqlite_schema, pragma_freelist_count where name = 'vacuum_due'`,
  );
  if (!due) return;
  const emptyLog = (): Promise<unknown> => execute('pragma wal_checkpoint(truncate)');
  if (Number(due.free) >= MIN_FREE_PAGES) {
    report({ step: 'shrinking the file' });
    await emptyLog();
    await execute('vacuum');
    await emptyLog();
  }
  await execute('drop table vacuum_due');
}
