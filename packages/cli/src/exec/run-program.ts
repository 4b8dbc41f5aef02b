import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { note } from '../output/print.ts';
import { untilAborted } from '../stop-signal.ts';
import { type Exit, EXIT } from './exit.ts';
import type { Signals } from './signals.ts';

const LOOK_EVERY = 50;

export type CommandLine = [program: string, ...args: string[]];

interface Setting {
  env: NodeJS.ProcessEnv;
  stdio: StdioOptions;
  signals: Signals;
  /** When `signal` aborts, the program is terminated, and `killAfter` milliseconds later killed. */
  stop?: { signal: AbortSignal; killAfter: number };
}

/** Answers whether anyone was there to receive it. Signal 0 only asks. */
type Send = (signal: NodeJS.Signals | 0) => boolean;

function sendToGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

async function terminate(send: Send, killAfter: number): Promise<void> {
  const end = performance.now() + killAfter;
  send('SIGTERM');
  while (send(0) && performance.now() < end) await setTimeout(LOOK_EVERY);
  send('SIGKILL');
}

function explainFailedStart(program: string, { code }: NodeJS.ErrnoException): Exit {
  const missing = code === 'ENOENT' || program === '';
  note(`runledger: "${program}" ${missing ? 'was not found' : `cannot be run (${String(code)})`}.`);
  return missing ? EXIT.notFound : EXIT.cannotRun;
}

/** Runs a program with no shell in between. One that cannot start ends as it would in a shell. */
export async function runProgram(
  [program, ...args]: CommandLine,
  { env, stdio, signals, stop }: Setting,
): Promise<Exit> {
  let child: ChildProcess;
  try {
    child = spawn(program, args, { env, stdio, detached: signals.ownGroup });
    await once(child, 'spawn');
  } catch (error) {
    return explainFailedStart(program, error as NodeJS.ErrnoException);
  }

  const send: Send = (signal) =>
    signals.ownGroup ? sendToGroup(child.pid as number, signal) : child.kill(signal);
  const exited = new Promise<Exit>((resolve) => {
    child.on('exit', (code, signal) => resolve(signal ?? (code as number)));
  });

  signals.recipient = send;
  if (stop) {
    await Promise.race([exited, untilAborted(stop.signal)]);
    if (stop.signal.aborted) await terminate(send, stop.killAfter);
  }
  const exit = await exited;
  signals.recipient = undefined;
  return exit;
}
