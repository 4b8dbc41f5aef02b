import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { timed } from './figures.ts';
import { execute, fromRoot } from './programs.ts';
import type { Server } from './server.ts';
import type { Stage } from './stage.ts';

export interface Request {
  readonly query: string;
  readonly variables?: object;
}

/** Sends each request once with the WORKER key, and resolves to the seconds that all took. */
export async function sendAll(
  stage: Stage,
  server: Server,
  requests: readonly Request[],
  connections = 64,
): Promise<number> {
  const file = join(await stage.emptyFolder(), 'requests');
  await writeFile(file, requests.map((request) => JSON.stringify(request)).join('\n'));
  const args = [
    ...['--threads=1', `--connections=${connections}`, '--duration=1h', '--timeout=1m'],
    ...['-H', 'Content-Type: application/json', '-H', `Authorization: Bearer ${server.workerKey}`],
    ...['--script', fromRoot('bench/harness/wrk.lua'), `${server.url}/graphql`, '--', file],
  ];
  try {
    return (await timed(() => execute('wrk', args, { signal: stage.signal }))) / 1000;
  } catch (cause) {
    throw new Error(`wrk stopped: ${(cause as { stderr: string }).stderr}`, { cause });
  }
}

/** Requests a second. The first fifth warm the server up, and do not count. */
export async function rateOf(
  stage: Stage,
  server: Server,
  requests: readonly Request[],
  connections?: number,
): Promise<number> {
  const warmUp = Math.ceil(requests.length / 5);
  await sendAll(stage, server, requests.slice(0, warmUp), connections);
  const seconds = await sendAll(stage, server, requests.slice(warmUp), connections);
  return (requests.length - warmUp) / seconds;
}
