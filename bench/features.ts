import { fillLedger, type Size } from './features/ledger.ts';
import { operationsOn } from './features/operations.ts';
import { median, measureMs } from './harness/measurements.ts';
import type { Round } from './harness/round.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';

const SAMPLES = 3;

async function measureLedger(round: Round, label: string, size: Size): Promise<Measurement[]> {
  const server = await fillLedger(round, size);
  const measurements: Measurement[] = [];
  for (const [client, operations] of Object.entries(await operationsOn(round, server))) {
    for (const [name, operation] of Object.entries(operations)) {
      const times: number[] = [];
      while (times.length < SAMPLES) {
        // After a write, no answer can come from the server's cache.
        await server.createKey('PING');
        times.push(await measureMs(operation));
      }
      measurements.push({ name: `${client}: ${name}, ${label}`, value: median(times), unit: 'ms' });
    }
  }
  await server.stop();
  return measurements;
}

/** Times what people read through the API, the SDK, the CLI and the dashboard, on two ledgers. */
export const features: Scenario = {
  name: 'features',
  rounds: 1,
  timeoutMinutes: 30,
  optIn: true,
  async measure(round) {
    const small = await measureLedger(round, 'small', { history: 2000, cohorts: 10, jobs: 10 });
    const large = await measureLedger(round, 'large', {
      history: round.scaled(200_000),
      cohorts: round.scaled(10_000),
      jobs: round.scaled(1000),
    });
    return small.flatMap((measurement, index) => [measurement, large[index] as Measurement]);
  },
};
