import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { RunningServer } from '@runledger/server';
import { Command } from 'commander';
import { createLogger } from '../logger.ts';
import { SERVER_SETTINGS, withServer } from './serve.ts';

const RESTART_AFTER = 1000;

/** Keeps a watchdog running as a process of its own, which holds none of the server's secrets. */
async function superviseWatchdog(server: RunningServer, signal: AbortSignal): Promise<void> {
  const log = createLogger('up');
  const { RUNLEDGER_DATABASE_URL, RUNLEDGER_ADMIN_KEY, ...inherited } = process.env;
  const env = { ...inherited, RUNLEDGER_URL: server.url, RUNLEDGER_KEY: server.lendWatchdogKey() };
  const stopped = (): boolean => signal.aborted;

  while (!stopped()) {
    const child = fork(process.argv[1] as string, ['watch'], { env });
    const stop = (): void => void child.kill();
    signal.addEventListener('abort', stop);
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
    signal.removeEventListener('abort', stop);

    await setTimeout(RESTART_AFTER, undefined, { signal }).catch(() => undefined);
    if (!stopped()) log.error({ code, killedBy }, 'watchdog ended, and is started again');
  }
}

function greet({ url, adminKeyFile }: RunningServer): void {
  const key = adminKeyFile
    ? `export RUNLEDGER_KEY="$(cat '${adminKeyFile}')"`
    : 'the one that you set';
  console.error(
    `\nRunledger is up.\n  API and GraphiQL  ${url}/graphql\n  Admin key         ${key}\n`,
  );
}

export const upCommand = new Command('up')
  .description('Run the server and a watchdog, as two processes.')
  .addHelpText('after', `${SERVER_SETTINGS}\n\nExample:\n  runledger up`)
  .action(() =>
    withServer((server, signal) => {
      greet(server);
      return superviseWatchdog(server, signal);
    }),
  );
