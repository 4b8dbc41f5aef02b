import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fromRoot } from './programs.ts';
import type { Round } from './round.ts';

export interface MeasuredProcess {
  /**
   * Calls must not overlap. The two memory metrics are current values (`liveMegabytes` is what
   * remains reachable after a garbage collection). The others are cumulative.
   */
  readMetric(
    metric: 'cpuSeconds' | 'residentMegabytes' | 'peakMegabytes' | 'liveMegabytes' | 'statements',
  ): Promise<number>;
  stop(): Promise<unknown>;
}

interface LaunchOptions {
  readonly command: 'serve' | 'watch';
  readonly settings: Record<string, string>;
  /** The message that the process logs when it is ready. */
  readonly readyMessage: string;
  readonly nodeOptions?: readonly string[];
}

interface LogLine {
  readonly msg: string;
  readonly url?: string;
}

const inheritedEnv = Object.entries(process.env).filter(([name]) => !name.startsWith('RUNLEDGER_'));

/** Starts the built CLI command as a child process, which is stopped when the round ends. */
export async function launch(
  round: Round,
  { command, settings, readyMessage, nodeOptions = [] }: LaunchOptions,
): Promise<[MeasuredProcess, LogLine]> {
  const child = fork(fromRoot('packages/cli/bin/runledger.js'), [command], {
    env: { ...Object.fromEntries(inheritedEnv), ...settings },
    execArgv: ['--import', new URL('probe.js', import.meta.url).href, ...nodeOptions],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const measured: MeasuredProcess = {
    async readMetric(metric) {
      child.send(metric);
      const [value] = (await once(child, 'message', { signal: round.signal })) as [number];
      return value;
    },
    stop() {
      child.kill();
      return exited;
    },
  };
  round.addCleanUp(() => measured.stop());

  return new Promise((resolve, reject) => {
    createInterface(child.stdout as Readable).on('line', (text) => {
      const line = JSON.parse(text) as LogLine;
      if (line.msg === readyMessage) resolve([measured, line]);
    });
    child.on('exit', () => reject(new Error(`"runledger ${command}" did not start.`)));
  });
}
