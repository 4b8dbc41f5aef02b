import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { afterTest } from './databases.ts';
import { until } from './until.ts';

export type Settings = Record<string, string | undefined>;

const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('RUNLEDGER_')),
);

/** Settings that load a file of `programs/` into a process before its own code. */
export const preloading = (name: string) => ({
  NODE_OPTIONS: `--import=${new URL(`../programs/${name}`, import.meta.url).href}`,
});

/** Returns the ids of the live processes in a process group, leaving out zombies. */
const processesInGroup = (group: number) =>
  execFileSync('ps', ['-A', '-o', 'pid=,pgid=,stat='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, pgid, stat]) => Number(pgid) === group && !stat!.startsWith('Z'))
    .map(([pid]) => Number(pid));

/**
 * Runs a program of this repository under plain node, in a process group of its own, as a shell
 * would. Whatever is left of the group is killed afterwards.
 */
export function launch(
  path: string,
  args: string[],
  settings: Settings,
  registerCleanUp = afterTest,
) {
  const program = fileURLToPath(new URL(`../../../${path}`, import.meta.url));
  const child = spawn(process.execPath, [program, ...args], {
    env: { ...inherited, ...settings },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const pid = child.pid!;
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));

  let closed = false;
  /** Resolves once the process and its children, which share its output, have all ended. */
  const ended = once(child, 'close').then(([code]) => {
    closed = true;
    return { code, ...output };
  });

  function signalGroup(signal: NodeJS.Signals) {
    try {
      if (!closed) process.kill(-pid, signal);
    } catch (error: any) {
      if (error.code !== 'ESRCH') throw error;
    }
    return ended;
  }
  registerCleanUp(() => signalGroup('SIGKILL'));

  const logEntries = (): any[] =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const logs = (message: string) => logEntries().filter(({ msg }) => msg === message);

  const waitFor = <Value>(check: () => Value) =>
    until(
      () => {
        const value = check();
        if (!value && closed) throw new Error(`${path} ended:\n${output.stdout}${output.stderr}`);
        return value;
      },
      () => output.stdout + output.stderr,
    );

  return {
    pid,
    output,
    ended,
    logs,
    /** Every log entry above a warning. An unknown level counts, so no error can be overlooked. */
    errors: () => logEntries().filter(({ level }) => !['debug', 'info', 'warn'].includes(level)),
    signalGroup,
    group: () => processesInGroup(pid),
    isRunning: () => child.exitCode === null && child.signalCode === null,
    waitForLog: (message: string, nth = 1) => waitFor(() => logs(message)[nth - 1]),
    waitForOutput: (text: string) => waitFor(() => (output.stdout + output.stderr).includes(text)),
    kill(signal: NodeJS.Signals) {
      child.kill(signal);
      return ended;
    },
  };
}
