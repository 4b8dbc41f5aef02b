import { setMaxListeners } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Postgres } from './postgres.ts';
import type { Measurement, Scenario } from './scenario.ts';

export interface RoundOptions {
  readonly database: 'sqlite' | 'postgres';
  readonly postgres: Postgres;
  readonly scale: number;
  /** The folder for the server's CPU profiles, if they are wanted. */
  readonly profileFolder: string | undefined;
  readonly signal: AbortSignal;
}

/**
 * The context for one round of a scenario. Everything started or created through it is cleaned up
 * when the round ends.
 */
export interface Round extends Omit<RoundOptions, 'postgres' | 'scale'> {
  /** Multiplies an amount of work by `--scale`, rounding up. */
  scaled(full: number): number;
  createTempFolder(): Promise<string>;
  createPostgresDatabase(): Promise<string>;
  readPostgresCpuSeconds(): number;
  addCleanUp(cleanUp: () => unknown): void;
}

export async function runRound(scenario: Scenario, options: RoundOptions): Promise<Measurement[]> {
  const { postgres, scale, ...rest } = options;
  const { timeoutMinutes = 3 } = scenario;
  const roundEnded = new AbortController();
  const signal = AbortSignal.any([options.signal, roundEnded.signal]);
  setMaxListeners(0, signal);
  const cleanUps: (() => unknown)[] = [];

  const round: Round = {
    ...rest,
    signal,
    scaled: (full) => Math.ceil(full * scale),
    readPostgresCpuSeconds: () => postgres.readCpuSeconds(),
    addCleanUp: (cleanUp) => void cleanUps.unshift(cleanUp),
    async createTempFolder() {
      const folder = await mkdtemp(join(tmpdir(), 'runledger-bench-'));
      round.addCleanUp(() => rm(folder, { recursive: true }));
      return folder;
    },
    async createPostgresDatabase() {
      const { url, drop } = await postgres.createDatabase();
      round.addCleanUp(drop);
      return url;
    },
  };

  const timeout = setTimeout(
    () => roundEnded.abort(`The round timed out after ${timeoutMinutes} minutes.`),
    timeoutMinutes * 60_000,
  );
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(new Error(String(signal.reason))));
      scenario.measure(round).then(resolve, reject);
    });
  } finally {
    clearTimeout(timeout);
    roundEnded.abort();
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
