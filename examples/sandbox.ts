// A temporary ledger for the examples. Its processes and files are removed when this process exits.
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
const SIGNAL_WAIT_MS = 2000;

export const sandboxFolder = mkdtempSync(join(tmpdir(), 'runledger-example-'));
process.env.RUNLEDGER_STATE_DIR = sandboxFolder;
const children: ChildProcess[] = [];

process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(sandboxFolder, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/**
 * Starts a child process without the user's RUNLEDGER_* settings, which may point at a real ledger.
 */
export function startProcess(program: URL, args: string[], settings: object): ChildProcess {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('RUNLEDGER_'));
  const child = fork(program, args, {
    env: { ...Object.fromEntries(inherited), RUNLEDGER_STATE_DIR: sandboxFolder, ...settings },
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  child.on('exit', () => {
    if (child.killed) return;
    // Ctrl-C reaches every process of the group, and a child can end before this one handles it.
    setTimeout(() => {
      console.error(`The process "${args.join(' ')}" ended unexpectedly.`);
      process.exit(1);
    }, SIGNAL_WAIT_MS);
  });
  children.push(child);
  return child;
}

/** Starts a `runledger` command, and resolves to its first log line that has this message. */
function startCommand<Line>(command: string, settings: object, message: string): Promise<Line> {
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
  /** Returns a link to a dashboard page. The link signs one browser in as the admin. */
  linkTo: (page: string) => Promise<string>;
}

/** Starts a server and a watchdog, each in its own process. */
export async function startSandbox(): Promise<Sandbox> {
  const key = randomUUID();
  const settings = {
    RUNLEDGER_PORT: '0',
    RUNLEDGER_DATA_DIR: sandboxFolder,
    RUNLEDGER_ADMIN_KEY: key,
  };
  const { url } = await startCommand<{ url: string }>('serve', settings, 'ledger ready');
  const admin = createLedger({ url, key });

  async function createKey(role: 'READER' | 'WORKER' | 'WATCHDOG'): Promise<string> {
    const input = { name: role.toLowerCase(), role };
    const response = await admin.request<{ createApiKey: { secret: string } }>(CREATE_KEY, {
      input,
    });
    return response.createApiKey.secret;
  }

  async function linkTo(page: string): Promise<string> {
    const response = await admin.request<{ createSignInLink: { token: string } }>(CREATE_LINK);
    return `${url}${page}#token=${response.createSignInLink.token}`;
  }

  const watchdog = { RUNLEDGER_URL: url, RUNLEDGER_KEY: await createKey('WATCHDOG') };
  await startCommand('watch', watchdog, 'watching');
  return {
    url,
    admin,
    linkTo,
    workerKey: await createKey('WORKER'),
    readerKey: await createKey('READER'),
  };
}
