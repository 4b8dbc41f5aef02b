// Databases with tables and no rows. Each is a copy of a template, which is faster than migrating.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import Sqlite from 'libsql';
import type { Database } from '../../server/src/ledger/start-ledger.ts';
import { Store } from '../../server/src/store/store.ts';
import { afterTest, createPostgres, emptySqlite } from './databases.ts';

/** They are on the global object, so that they serve every test file that a worker runs. */
const templates: { postgres?: Promise<string>; sqlite?: Promise<Buffer> } = ((globalThis as any)[
  Symbol.for('database templates')
] ??= {});

async function migrate(database: Database) {
  const options = { onBegin: () => Promise.resolve(), onWarning: () => undefined };
  await (await Store.open({ ...options, database })).close();
}

/** `jest/drop-templates.js` drops it when all the tests have ended. */
async function createPostgresTemplate() {
  const name = process.env.TEST_TEMPLATE_PREFIX! + randomBytes(8).toString('hex');
  await migrate(await createPostgres('template1', () => undefined, name));
  return name;
}

async function createSqliteTemplate() {
  const database = await emptySqlite();
  await migrate(database);
  const connection = new Sqlite(database.file);
  connection.exec('pragma wal_checkpoint(truncate)');
  connection.close();
  return readFileSync(database.file);
}

export async function migratedPostgres() {
  const template = await (templates.postgres ??= createPostgresTemplate());
  return createPostgres(template, afterTest);
}

export async function migratedSqlite() {
  const database = await emptySqlite();
  writeFileSync(database.file, await (templates.sqlite ??= createSqliteTemplate()));
  return database;
}
