import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fromRoot } from './programs.ts';
import type { Stage } from './stage.ts';

export interface Running {
  /** One question at a time. Megabytes are those resident or reachable now, and the others are totals. */
  ask(question: 'cpuSeconds' | 'megabytes' | 'liveMegabytes' | 'statements'): Promise<number>;
  stop(): Promise<unknown>;
}

interface Launch {
  readonly command: 'serve' | 'watch';
  readonly settings: Record<string, string>;
  /** The message that it logs once it works. */
  readonly ready: string;
  readonly nodeOptions?: readonly string[];
}

interface LogLine {
  readonly msg: string;
  readonly url?: string;
}

const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('RUNLEDGER_'));

/** Runs the built command until the round ends. */
export async function launch(
  stage: Stage,
  { command, settings, ready, nodeOptions = [] }: Launch,
): Promise<[Running, LogLine]> {
  const child = fork(fromRoot('packages/cli/bin/runledger.js'), [command], {
    env: { ...Object.fromEntries(inherited), ...settings },
    execArgv: ['--import', new URL('probe.js', import.meta.url).href, ...nodeOptions],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const ended = once(child, 'exit');
  const running: Running = {
    async ask(question) {
      child.send(question);
      const [answer] = (await once(child, 'message', { signal: stage.signal })) as [number];
      return answer;
    },
    stop() {
      child.kill();
      return ended;
    },
  };
  stage.afterwards(() => running.stop());

  return new Promise((resolve, reject) => {
    createInterface(child.stdout as Readable).on('line', (text) => {
      const line = JSON.parse(text) as LogLine;
      if (line.msg === ready) resolve([running, line]);
    });
    child.on('exit', () => reject(new Error(`"runledger ${command}" did not start.`)));
  });
}
