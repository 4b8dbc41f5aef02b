import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { readCpuSecondsWithChildren } from './process-cpu.ts';
import { fromRoot } from './programs.ts';

export async function queryPostgres<Row extends object>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query<Row>(sql)).rows;
  } finally {
    await client.end();
  }
}

export interface Postgres {
  createDatabase(): Promise<{ url: string; drop: () => Promise<unknown> }>;
  /** The CPU time of all of its processes so far. */
  readCpuSeconds(): number;
  stop(): Promise<unknown>;
}

/**
 * Starts a temporary PostgreSQL server with `fsync` on. If it is not stopped, it exits with this
 * process.
 */
export async function startPostgres(): Promise<Postgres> {
  const holdOpen = ['sh', '-c', 'echo "$RUNLEDGER_TEST_DATABASE_URL"; cat'];
  const script = spawn(fromRoot('scripts/with-postgres.sh'), holdOpen, {
    env: { ...process.env, POSTGRES_FSYNC: 'on' },
    stdio: ['pipe', 'pipe', 'inherit'],
    detached: true,
  });
  const closed = once(script, 'close');

  for await (const url of createInterface(script.stdout)) {
    const [lockFile] = await queryPostgres<{ text: string }>(
      url,
      "select pg_read_file('postmaster.pid') as text",
    );
    const postmaster = parseInt(lockFile?.text ?? '');
    return {
      readCpuSeconds: () => readCpuSecondsWithChildren(postmaster),
      async createDatabase() {
        const name = `bench_${randomBytes(6).toString('hex')}`;
        await queryPostgres(url, `create database ${name}`);
        return {
          url: new URL(name, url).href,
          drop: () => queryPostgres(url, `drop database ${name} with (force)`),
        };
      },
      stop() {
        script.stdin.end();
        script.stdout.resume();
        return closed;
      },
    };
  }
  throw new Error('PostgreSQL did not start.');
}
