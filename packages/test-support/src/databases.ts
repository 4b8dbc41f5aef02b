import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

export const POSTGRES_URL = process.env.RUNLEDGER_TEST_DATABASE_URL;

const cleanUps: (() => unknown)[] = [];

/** Runs after the current test, in the reverse order of registration. */
export const afterTest = (cleanUp: () => unknown) => void cleanUps.push(cleanUp);

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'runledger-'));
  afterTest(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function queryPostgres(url: string, sql: string, bindings?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, bindings)).rows;
  } finally {
    await client.end();
  }
}

export const emptySqlite = () =>
  Promise.resolve({ file: join(temporaryFolder(), 'ledger.sqlite') });

export async function createPostgres(
  template: string,
  registerCleanUp: typeof afterTest,
  name = `test_${randomUUID().replaceAll('-', '')}`,
) {
  await queryPostgres(POSTGRES_URL!, `create database ${name} template ${template}`);
  registerCleanUp(() => queryPostgres(POSTGRES_URL!, `drop database ${name} with (force)`));
  return { url: Object.assign(new URL(POSTGRES_URL!), { pathname: name }).href };
}

export const emptyPostgres = () => createPostgres('template1', afterTest);

export type EmptyDatabase = () => Promise<{ file: string } | { url: string }>;

export function describeOnPostgres(title: string, suite: () => void) {
  if (!POSTGRES_URL && process.env.RUNLEDGER_TEST_NO_SKIP) {
    throw new Error('RUNLEDGER_TEST_DATABASE_URL is not set, and no test may skip.');
  }
  (POSTGRES_URL ? describe : describe.skip)(`${title} on PostgreSQL`, suite);
}

export function describeOnBothDatabases(
  title: string,
  suite: (empty: EmptyDatabase) => void,
  postgres = emptyPostgres,
  sqlite = emptySqlite,
) {
  describe(`${title} on SQLite`, () => suite(sqlite));
  describeOnPostgres(title, () => suite(postgres));
}
