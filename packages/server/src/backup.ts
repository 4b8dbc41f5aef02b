import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, open, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { readSettings } from './settings.ts';
import { copyLedger } from './store/dialects/sqlite-file.ts';

export interface Backup {
  readonly file: string;
  readonly source: string;
  readonly bytes: number;
}

const ON_POSTGRES =
  'This ledger is on PostgreSQL (RUNLEDGER_DATABASE_URL), which has its own tool for a live copy: ' +
  'pg_dump --format custom --file ledger.dump "$RUNLEDGER_DATABASE_URL"';

const EXISTS = 'it exists, and a backup replaces nothing. Name a new file';
const FULL = 'the disk is full';
const CAUSES: Partial<Record<string, string>> = {
  EEXIST: EXISTS,
  ENOENT: 'its folder does not exist',
  ENOSPC: FULL,
  SQLITE_FULL: FULL,
  SQLITE_IOERR_WRITE: `${FULL} or failing`,
};

async function sync(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** The file appears whole and on disk, or not at all. Unlike a rename, a link replaces nothing. */
async function createWhole(file: string, fill: (draft: string) => void): Promise<void> {
  const draft = `${file}.${randomUUID().slice(0, 8)}.partial`;
  await writeFile(draft, '', { flag: 'wx', mode: 0o600 });
  try {
    fill(draft);
    await sync(draft);
    await link(draft, file);
  } finally {
    await Promise.all([draft, `${draft}-journal`].map((each) => rm(each, { force: true })));
  }
  await sync(dirname(file));
}

/** Copies the SQLite ledger that a server with this environment has, whether or not one runs. */
export async function backUp(environment: NodeJS.ProcessEnv, path: string): Promise<Backup> {
  const { database } = readSettings(environment);
  if ('url' in database) throw new Error(ON_POSTGRES);
  const [source, file] = [database.file, resolve(path)];
  if (!existsSync(source)) {
    throw new Error(
      `There is no ledger at ${source}. Run this on the server's machine, with its RUNLEDGER_DATA_DIR.`,
    );
  }

  try {
    if (path.endsWith(sep)) throw new Error('that is the name of a folder. Name a new file');
    if (existsSync(file)) throw new Error(EXISTS);
    await createWhole(file, (draft) => copyLedger(source, draft));
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new Error(
      `Cannot back up ${source} to ${file}: ${CAUSES[code] ?? message.replace(/\.$/, '')}.`,
      { cause },
    );
  }
  return { file, source, bytes: (await stat(file)).size };
}
