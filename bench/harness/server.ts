import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { createLedger, type Ledger } from '@runledger/sdk';
import { launch, type MeasuredProcess } from './launch.ts';
import type { Round } from './round.ts';

export type Database = { readonly file: string } | { readonly url: string };

export interface Server extends MeasuredProcess {
  readonly url: string;
  readonly database: Database;
  readonly admin: Ledger;
  /** A client that uses `workerKey`, an ordinary WORKER key that is stored in the database. */
  readonly worker: Ledger;
  readonly workerKey: string;
  createKey(role: 'WORKER' | 'WATCHDOG' | 'READER' | 'PING'): Promise<string>;
}

export interface ServerOptions {
  /** Default: a new, empty database. */
  readonly database?: Database;
  readonly settings?: Record<string, string>;
  readonly nodeOptions?: readonly string[];
}

export const createEmptyDatabase = async (round: Round): Promise<Database> =>
  round.database === 'sqlite'
    ? { file: join(await round.createTempFolder(), 'ledger.sqlite') }
    : { url: await round.createPostgresDatabase() };

export async function startServer(round: Round, options: ServerOptions = {}): Promise<Server> {
  const { database = await createEmptyDatabase(round), settings, nodeOptions = [] } = options;
  const profiling = round.profileFolder
    ? ['--cpu-prof', `--cpu-prof-dir=${round.profileFolder}`]
    : [];
  const adminKey = randomUUID();
  const [measured, { url = '' }] = await launch(round, {
    command: 'serve',
    readyMessage: 'ledger ready',
    nodeOptions: [...nodeOptions, ...profiling],
    settings: {
      RUNLEDGER_PORT: '0',
      RUNLEDGER_ADMIN_KEY: adminKey,
      RUNLEDGER_DATA_DIR:
        'file' in database ? dirname(database.file) : await round.createTempFolder(),
      ...('url' in database && { RUNLEDGER_DATABASE_URL: database.url }),
      ...settings,
    },
  });

  // Workers spool reports as they do by default, but to a temporary folder instead of the user's
  // state folder.
  process.env.RUNLEDGER_STATE_DIR = await round.createTempFolder();
  const admin = createLedger({ url, key: adminKey });
  async function createKey(role: string): Promise<string> {
    const { createApiKey } = await admin.request<{ createApiKey: { secret: string } }>(
      'mutation ($input: ApiKeyInput!) { createApiKey(input: $input) { secret } }',
      { input: { name: randomUUID(), role } },
    );
    return createApiKey.secret;
  }
  const workerKey = await createKey('WORKER');
  const worker = createLedger({ url, key: workerKey });
  return { ...measured, url, database, admin, worker, workerKey, createKey };
}

export async function startWatchdog(round: Round, server: Server): Promise<MeasuredProcess> {
  const settings = { RUNLEDGER_URL: server.url, RUNLEDGER_KEY: await server.createKey('WATCHDOG') };
  const [measured] = await launch(round, { command: 'watch', readyMessage: 'watching', settings });
  return measured;
}
