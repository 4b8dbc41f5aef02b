import { setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Postgres } from './postgres.ts';
import type { Figure, Scenario } from './scenario.ts';

export interface Setting {
  readonly database: 'sqlite' | 'postgres';
  readonly postgres: Postgres;
  readonly scale: number;
  /** The folder for the server's CPU profiles, if they are wanted. */
  readonly profileTo: string | undefined;
  readonly signal: AbortSignal;
}

/** What one round works with. All that it starts or creates ends with the round. */
export interface Stage extends Omit<Setting, 'postgres' | 'scale'> {
  /** An amount of work, times `--scale`. */
  sized(full: number): number;
  emptyFolder(): Promise<string>;
  emptyPostgres(): Promise<string>;
  afterwards(cleanUp: () => unknown): void;
}

export async function playRound(scenario: Scenario, setting: Setting): Promise<Figure[]> {
  const { postgres, scale, ...rest } = setting;
  const { minutes = 3 } = scenario;
  const over = new AbortController();
  const signal = AbortSignal.any([setting.signal, over.signal]);
  setMaxListeners(0, signal);
  const cleanUps: (() => unknown)[] = [];

  const stage: Stage = {
    ...rest,
    signal,
    sized: (full) => Math.ceil(full * scale),
    afterwards: (cleanUp) => void cleanUps.unshift(cleanUp),
    async emptyFolder() {
      const folder = await mkdtemp(join(tmpdir(), 'runledger-bench-'));
      stage.afterwards(() => rm(folder, { recursive: true }));
      return folder;
    },
    async emptyPostgres() {
      const { url, drop } = await postgres.createDatabase();
      stage.afterwards(drop);
      return url;
    },
  };

  const limit = setTimeout(() => over.abort(`It took over ${minutes} minutes.`), minutes * 60_000);
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(new Error(String(signal.reason))));
      scenario.measure(stage).then(resolve, reject);
    });
  } finally {
    clearTimeout(limit);
    over.abort();
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
