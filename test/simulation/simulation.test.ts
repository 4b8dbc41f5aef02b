import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { WORKER_KINDS } from './actors/worker-kinds.ts';

const RUN = fileURLToPath(new URL('run.js', import.meta.url));
/** Together these have every kind of worker, and exercise each check. Seed 100 also tests pruning. */
const SEEDS = [
  5, 9, 13, 22, 33, 36, 44, 49, 53, 67, 100, 113, 131, 194, 533, 538, 589, 590, 593, 667, 669,
];
const TIMEOUT_MS = 600_000;

interface Result {
  status: unknown;
  output: string;
}

const simulate = (...seeds: number[]) =>
  new Promise<Result>((resolve) => {
    const args = [...seeds.map((seed) => `--seed=${seed}`), '--trace'];
    execFile(process.execPath, [RUN, ...args], { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? error?.signal ?? 0, output: stdout + stderr }),
    );
  });

/** Returns a seed's trace: the lines after its heading, up to the final database snapshot. */
const traceOf = (seed: number, { output }: Result) =>
  new RegExp(`^seed ${seed}\\n([^]*?^\\{"runs".*)`, 'm').exec(output)![1]!.split('\n');

let all: Result;
beforeAll(async () => void (all = await simulate(...SEEDS)), TIMEOUT_MS);

test('the guarantees hold under faults, and the system recovers when the faults stop', () => {
  const { status, output } = all;
  expect(output.match(/^Seed \d+ violates .*\n.*/gm)).toBeNull();
  expect(output.slice(-2000)).toContain(`\n0 of ${SEEDS.length} seeds failed`);
  expect(status).toBe(0);
});

test('the seeds have every kind of worker, and many kinds of fault', () => {
  const { output } = all;
  expect(output.match(/(?<=\d {2}seeds with ).*/g)?.sort()).toEqual(WORKER_KINDS.toSorted());
  const faults = new Set(output.match(/(?<=FAULT )\w+ \w+/g));
  expect([...faults]).toEqual(
    expect.arrayContaining(['worker terminated', 'work falls', 'servers restarted', 'run pruned']),
  );
  expect(faults.size).toBeGreaterThan(20);
});

function timesJudged(kind: string) {
  const count = new RegExp(`([\\d,]+) {2}judged: ${kind}$`, 'm').exec(all.output)?.[1] ?? '0';
  return Number(count.replaceAll(',', ''));
}

test.each(['successes', 'misses and failures', 'guarded commits', 'ADVANCE signals'])(
  'the model has many %s to judge',
  (kind) => expect(timesJudged(kind)).toBeGreaterThan(50),
);

test.each([
  'rollbacks withdrawn for work that was on time',
  'rollbacks withdrawn for a breach within the tolerance',
  'rollbacks withdrawn for silence during an outage',
  'disproved rollbacks that other trouble kept',
  'breaches of the control',
  'breaches shared with the control',
  'breaches shared with most cohorts, after the control',
  'breaches shared with the other cohorts',
  'breaches shared with three other jobs',
  'breaches from before a definition',
  'freezes that ended with no resume',
  'treatments that alone were dead',
  'treatments that alone were dead, beside a long-dead peer',
  'treatments that alone were dead, despite an outage',
  "operator's holds, when another hold of the cohort ended",
  'commits of a fallback',
  'commits in a window that had both work and fallback',
  'failures of a fallback',
  'trials that were passed',
  'trials that a breach failed',
  'trials that an operator ended',
  'ADVANCE signals after a bake time',
  'holds released with asOf',
  'messages about a resume',
  'retries that were dropped as outdated',
  'rollbacks that a target confirmed',
  'resumes that a target confirmed',
  "writes to a flag that has people's rules",
  'rollbacks that a target ignored for over a minute',
  'breaches behind upstream trouble',
])('the model has %s to judge', (kind) => expect(timesJudged(kind)).toBeGreaterThan(0));

test(
  'a seed replays byte for byte, alone or after other seeds',
  async () => {
    const alone = traceOf(13, await simulate(13));
    expect(alone).toEqual(traceOf(13, all));
    expect(alone).not.toEqual(traceOf(5, all));
  },
  TIMEOUT_MS,
);
