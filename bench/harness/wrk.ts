import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execute, fromRoot } from './programs.ts';
import type { Round } from './round.ts';
import type { Server } from './server.ts';

export interface Request {
  readonly query: string;
  readonly variables?: object;
}

/** A GraphQL request, which is posted with the WORKER key, or a path, which is sent as a bare GET. */
export type RequestOrPath = Request | string;

/** Sends each request once, and resolves to the seconds from the first request to the last response. */
export async function sendAll(
  round: Round,
  server: Server,
  requests: readonly RequestOrPath[],
  connections = 64,
): Promise<number> {
  const file = join(await round.createTempFolder(), 'requests');
  const lines = requests.map((it) => (typeof it === 'string' ? it : JSON.stringify(it)));
  await writeFile(file, lines.join('\n'));
  const args = [
    ...['--threads=1', `--connections=${connections}`, '--duration=1h', '--timeout=1m'],
    ...['-H', 'Content-Type: application/json', '-H', `Authorization: Bearer ${server.workerKey}`],
    ...['--script', fromRoot('bench/harness/wrk.lua'), `${server.url}/graphql`, '--', file],
  ];
  try {
    const { stdout } = await execute('wrk', args, { signal: round.signal });
    return Number(stdout.trim().split('\n').at(-1));
  } catch (cause) {
    throw new Error(`wrk stopped: ${(cause as { stderr: string }).stderr}`, { cause });
  }
}

/** Sets aside the first quarter of the requests, to warm up the server. */
export function splitWarmUp<Item>(requests: readonly Item[]): [warmUp: Item[], timed: Item[]] {
  const count = Math.ceil(requests.length / 4);
  return [requests.slice(0, count), requests.slice(count)];
}

/** Measures requests per second, after a warm-up. */
export async function measureRate(
  round: Round,
  server: Server,
  requests: readonly RequestOrPath[],
  connections?: number,
): Promise<number> {
  const [warmUp, timed] = splitWarmUp(requests);
  await sendAll(round, server, warmUp, connections);
  return timed.length / (await sendAll(round, server, timed, connections));
}

export const measureHealthzRate = (round: Round, server: Server): Promise<number> =>
  measureRate(round, server, Array<string>(round.scaled(40_000)).fill('/healthz'));
