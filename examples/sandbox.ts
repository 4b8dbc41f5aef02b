// A throwaway ledger for the examples. Nothing that starts here outlives this process.
import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { createLedger, type Ledger } from '@runledger/sdk';

const CLI = new URL(import.meta.resolve('@runledger/cli/bin/runledger.js'));
const CREATE_KEY = 'mutation ($input: ApiKeyInput!) { createApiKey(input: $input) { secret } }';
const CREATE_LINK = 'mutation { createSignInLink { token } }';

export const folder = mkdtempSync(join(tmpdir(), 'runledger-example-'));
process.env.RUNLEDGER_STATE_DIR = folder;
const children: ChildProcess[] = [];

process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** The user's own RUNLEDGER_* settings are left out: they may point at a real ledger. */
export function startProcess(program: URL, args: string[], settings: object): ChildProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('RUNLEDGER_'));
  const child = fork(program, args, {
    env: { ...Object.fromEntries(inherited), RUNLEDGER_STATE_DIR: folder, ...settings },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  child.on('exit', () => {
    if (child.killed) return;
    console.error(`The process "${args.join(' ')}" ended unexpectedly.`);
    process.exit(1);
  });
  children.push(child);
  return child;
}

/** Resolves to the first line that the command logs with that message. */
function runledger<Line>(command: string, settings: object, message: string): Promise<Line> {
  const { stdout } = startProcess(CLI, [command], settings);
  return new Promise((resolve) => {
    createInterface(stdout as Readable).on('line', (text) => {
      const line = JSON.parse(text) as Line & { msg: string };
      if (line.msg === message) resolve(line);
    });
  });
}

export interface Sandbox {
  url: string;
  admin: Ledger;
  workerKey: string;
  readerKey: string;
  /** A link to a page of the dashboard, which signs one browser in as the admin. */
  linkTo: (page: string) => Promise<string>;
}

/** Starts a server and a watchdog, each as a process of its own. */
export async function startSandbox(): Promise<Sandbox> {
  const key = randomUUID();
  const settings = { RUNLEDGER_PORT: '0', RUNLEDGER_DATA_DIR: folder, RUNLEDGER_ADMIN_KEY: key };
  const { url } = await runledger<{ url: string }>('serve', settings, 'ledger ready');
  const admin = createLedger({ url, key });

  async function createKey(role: 'READER' | 'WORKER' | 'WATCHDOG'): Promise<string> {
    const input = { name: role.toLowerCase(), role };
    const answer = await admin.request<{ createApiKey: { secret: string } }>(CREATE_KEY, { input });
    return answer.createApiKey.secret;
  }

  async function linkTo(page: string): Promise<string> {
    const answer = await admin.request<{ createSignInLink: { token: string } }>(CREATE_LINK);
    return `${url}${page}#token=${answer.createSignInLink.token}`;
  }

  const watchdog = { RUNLEDGER_URL: url, RUNLEDGER_KEY: await createKey('WATCHDOG') };
  await runledger('watch', watchdog, 'watching');
  return {
    url,
    admin,
    linkTo,
    workerKey: await createKey('WORKER'),
    readerKey: await createKey('READER'),
  };
}
