// Databases with tables and no rows. Each is a copy of a template, which is faster than migrating.
import { readFileSync, writeFileSync } from 'node:fs';
import Sqlite from 'libsql';
import type { Database } from '../../server/src/ledger/start-ledger.ts';
import { Store } from '../../server/src/store/store.ts';
import { afterTest, createPostgres, emptySqlite } from './databases.ts';

const cleanUps: (() => unknown)[] = [];
afterAll(() => cleanUps.pop()?.());

async function migrate(database: Database) {
  const options = { onBegin: () => Promise.resolve(), onWarning: () => undefined };
  await (await Store.open({ ...options, database })).close();
}

async function createPostgresTemplate() {
  const { name, url } = await createPostgres('template1', (drop) => void cleanUps.push(drop));
  await migrate({ url });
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

let postgresTemplate: Promise<string> | undefined;
let sqliteTemplate: Promise<Buffer> | undefined;

export async function migratedPostgres() {
  const template = await (postgresTemplate ??= createPostgresTemplate());
  return { url: (await createPostgres(template, afterTest)).url };
}

export async function migratedSqlite() {
  const database = await emptySqlite();
  writeFileSync(database.file, await (sqliteTemplate ??= createSqliteTemplate()));
  return database;
}
