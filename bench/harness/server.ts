import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { createLedger, type Ledger } from '@runledger/sdk';
import { launch, type Running } from './launch.ts';
import type { Stage } from './stage.ts';

export type Database = { readonly file: string } | { readonly url: string };

export interface Server extends Running {
  readonly url: string;
  readonly database: Database;
  readonly admin: Ledger;
  /** It holds `workerKey`, which is stored in the ledger as any worker's is. */
  readonly worker: Ledger;
  readonly workerKey: string;
  keyFor(role: 'WORKER' | 'WATCHDOG' | 'READER'): Promise<string>;
}

export interface ServerOptions {
  /** Default: an empty one. */
  readonly database?: Database;
  readonly settings?: Record<string, string>;
  readonly nodeOptions?: readonly string[];
}

export const emptyDatabase = async (stage: Stage): Promise<Database> =>
  stage.database === 'sqlite'
    ? { file: join(await stage.emptyFolder(), 'ledger.sqlite') }
    : { url: await stage.emptyPostgres() };

export async function startServer(stage: Stage, options: ServerOptions = {}): Promise<Server> {
  const { database = await emptyDatabase(stage), settings, nodeOptions = [] } = options;
  const profiling = stage.profileTo ? ['--cpu-prof', `--cpu-prof-dir=${stage.profileTo}`] : [];
  const adminKey = randomUUID();
  const [running, { url = '' }] = await launch(stage, {
    command: 'serve',
    ready: 'ledger ready',
    nodeOptions: [...nodeOptions, ...profiling],
    settings: {
      RUNLEDGER_PORT: '0',
      RUNLEDGER_ADMIN_KEY: adminKey,
      RUNLEDGER_DATA_DIR: 'file' in database ? dirname(database.file) : await stage.emptyFolder(),
      ...('url' in database && { RUNLEDGER_DATABASE_URL: database.url }),
      ...settings,
    },
  });

  // Workers keep reports as they do by default, but not in the user's own state folder.
  process.env.RUNLEDGER_STATE_DIR = await stage.emptyFolder();
  const admin = createLedger({ url, key: adminKey });
  async function keyFor(role: string): Promise<string> {
    const { createApiKey } = await admin.request<{ createApiKey: { secret: string } }>(
      'mutation ($input: ApiKeyInput!) { createApiKey(input: $input) { secret } }',
      { input: { name: randomUUID(), role } },
    );
    return createApiKey.secret;
  }
  const workerKey = await keyFor('WORKER');
  const worker = createLedger({ url, key: workerKey });
  return { ...running, url, database, admin, worker, workerKey, keyFor };
}

export async function startWatchdog(stage: Stage, server: Server): Promise<Running> {
  const settings = { RUNLEDGER_URL: server.url, RUNLEDGER_KEY: await server.keyFor('WATCHDOG') };
  const [running] = await launch(stage, { command: 'watch', ready: 'watching', settings });
  return running;
}
