import { chunk } from './jobs.ts';
import type { Round } from './round.ts';
import type { Measurement } from './scenario.ts';
import type { Server } from './server.ts';
import { type RequestOrPath, sendAll, splitWarmUp } from './wrk.ts';

export interface Load {
  readonly requests: readonly RequestOrPath[];
  readonly reportsPerRequest?: number;
  /** The number for each server. */
  readonly connections?: number;
}

export interface Throughput {
  /** Reports per second. */
  readonly rate: number;
  /** The rate, and the CPU time for each report in the servers and in PostgreSQL. */
  readonly measurements: Measurement[];
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** Sends reports after a warm-up, shared equally among the servers. */
export async function measureThroughput(
  round: Round,
  name: string,
  servers: readonly Server[],
  { requests, reportsPerRequest = 1, connections }: Load,
): Promise<Throughput> {
  async function sendShared(all: readonly RequestOrPath[]): Promise<number> {
    const shares = chunk(all, Math.ceil(all.length / servers.length));
    const sending = shares.map((share, index) =>
      sendAll(round, servers[index] as Server, share, connections),
    );
    return Math.max(...(await Promise.all(sending)));
  }
  const readCpuSeconds = async (): Promise<{ server: number; postgres: number }> => ({
    server: sum(await Promise.all(servers.map((server) => server.readMetric('cpuSeconds')))),
    postgres: round.readPostgresCpuSeconds(),
  });

  const [warmUp, timed] = splitWarmUp(requests);
  await sendShared(warmUp);
  const before = await readCpuSeconds();
  const seconds = await sendShared(timed);
  const after = await readCpuSeconds();

  const reports = timed.length * reportsPerRequest;
  const cpuTimeOf = (part: keyof typeof after, label: string): Measurement => ({
    name: `${name}: ${label} CPU for each report`,
    value: ((after[part] - before[part]) * 1e6) / reports,
    unit: 'µs',
  });
  const rate = reports / seconds;
  return {
    rate,
    measurements: [
      { name, value: rate, unit: '/s' },
      cpuTimeOf('server', 'server'),
      ...(round.database === 'postgres' ? [cpuTimeOf('postgres', 'PostgreSQL')] : []),
    ],
  };
}
