// Two ledgers receive the same weeks of requests. One rolls up and prunes. The other, the reference,
// keeps everything. Their answers must match, except for a request that names a pruned run.
// RUNLEDGER_TEST_SEEDS=100-199 tries other seeds, with longer histories.
import { decide } from '@runledger/rules';
import { openOnSqlite } from '@runledger/test-support/api-helpers';
import { describeLedger, type TestLedger } from '@runledger/test-support/test-ledger';
import { overlaps } from '../../src/domain/outages/outage.ts';
import { runPrunedError } from '../../src/domain/retention.ts';
import { healthOf } from '../../src/domain/runs/health.ts';
import { type Run, runId, type RunKey } from '../../src/domain/runs/run.ts';
import { iso } from '../../src/domain/shared/instant.ts';
import { Refusal } from '../../src/domain/shared/refusal.ts';
import { DAY_MS, widenToWholeDays } from '../../src/domain/slo/rollup.ts';
import { addRunCounts, NO_RUNS, type RunCounts } from '../../src/domain/slo/slo.ts';
import { dueRuns } from '../../src/ledger/decisions/due-runs.ts';
import { recordDecisions } from '../../src/ledger/decisions/record-decisions.ts';
import { holdCohort, resumeCohort } from '../../src/ledger/gates/cohort-commands.ts';
import { cohortGates } from '../../src/ledger/gates/read-gate.ts';
import { defineJob } from '../../src/ledger/jobs/define-job.ts';
import { pauseJobs } from '../../src/ledger/jobs/pause-jobs.ts';
import type { CallerContext } from '../../src/ledger/ledger.ts';
import { checkIn } from '../../src/ledger/outages/check-in.ts';
import { completeRun, failRun, timeOutRun } from '../../src/ledger/runs/end-run.ts';
import { expectRun } from '../../src/ledger/runs/expect-run.ts';
import { ping } from '../../src/ledger/runs/ping.ts';
import { readDecisionContexts } from '../../src/ledger/runs/read-runs.ts';
import { resolveRun } from '../../src/ledger/runs/resolve-run.ts';
import { skipRun } from '../../src/ledger/runs/skip-run.ts';
import { startRun } from '../../src/ledger/runs/start-run.ts';
import { readRunCounts } from '../../src/store/queries/slo/read-run-counts.ts';
import * as tables from '../../src/store/tables/index.ts';
import { pruneTo, rollUpAll } from '../helpers/retention.ts';
import { refusal } from '../helpers/sample-jobs.ts';
import { type SeededRandom, seededRandom, testSeeds } from '../helpers/seeded-random.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
const STEPS = process.env.RUNLEDGER_TEST_SEEDS ? 40 : 12;
const COHORTS = ['a', 'b'];
const JOBS = {
  fixed: { schedule: { every: 11 * HOUR, offset: 7 * MINUTE }, grace: 14 * HOUR, tolerance: 2 },
  within: { schedule: { within: DAY_MS }, grace: 6 * HOUR, tolerance: 1 },
  rare: { schedule: { every: 9 * DAY_MS }, grace: 2 * DAY_MS, tolerance: 2 },
  manual: { grace: 3 * HOUR, tolerance: 1 },
};
const NAMES = Object.keys(JOBS);

type Send = (context: CallerContext) => Promise<unknown>;
type Outcome = { result: unknown } | ReturnType<typeof refusal>;

interface Request {
  readonly send: Send;
  /** The run that it reports on. Without a window, the ledger picks one. */
  readonly run?: Omit<RunKey, 'window'> & { readonly window: number | null };
  /** A refusal that is valid for this request, provided that both ledgers give it. */
  readonly allowedRefusal?: ReturnType<typeof refusal>;
}

/** The ledger under test, and the one that never prunes. */
interface Ledgers {
  readonly ledger: TestLedger;
  readonly reference: TestLedger;
}

const ACCEPTED = { result: expect.anything() };
const REVISION_CONFLICT = refusal('CONFLICT', 'revision');

const adminContext = (ledger: TestLedger): CallerContext => ({
  ledger: ledger.internals(),
  caller: { name: 'admin', role: 'ADMIN', jobs: null },
});

/** Only the ledger that rolls up sets runs aside, so that flag is left out of the comparison. */
const comparable = (result: unknown) =>
  JSON.parse(JSON.stringify([result], (key, value) => (key === 'setAside' ? 0 : value)));

/** Resolves to the result or the refusal. Any other error fails the test. */
const outcomeOf = (send: Send, ledger: TestLedger): Promise<Outcome> =>
  send(adminContext(ledger)).then(
    (result) => ({ result: comparable(result) }),
    (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      return { code: error.code, message: error.message };
    },
  );

const storedRun = (ledger: TestLedger, key: RunKey) =>
  ledger.internals().db.get(tables.runs, { id: runId(key) });

/** Whether the run was pruned. If so, checks that it was old enough and settled. */
async function wasPruned({ ledger, reference }: Ledgers, key: RunKey) {
  const run = await storedRun(reference, key);
  if (!run || (await storedRun(ledger, key))) return false;
  expect(run.deadline).toBeLessThan((await ledger.internals().head()).prunedBefore);
  expect(['RUNNING', 'UNCERTAIN']).not.toContain(run.state);
  return true;
}

/** Sends a request to both ledgers, and expects the same outcome. */
async function check(ledgers: Ledgers, { send, run, allowedRefusal }: Request) {
  const { ledger, reference } = ledgers;
  const key = run?.window == null ? undefined : { ...run, window: run.window };

  // The reference does not get this request: it would accept it, and the histories would diverge.
  if (key && (await wasPruned(ledgers, key))) {
    const { job, cohort } = key;
    const { endsAt } = await ledger.internals().db.require(tables.prunedWindows, { job, cohort });
    const { message } = runPrunedError(key, endsAt);
    expect(await outcomeOf(send, ledger)).toEqual({ code: 'CONFLICT', message });
    return;
  }

  // Both ledgers run the same code, so agreement alone would not catch a wrong refusal.
  const valid: Outcome[] = allowedRefusal ? [ACCEPTED, allowedRefusal] : [ACCEPTED];
  if (run?.job === 'manual' && !key) valid.push(refusal('BAD_USER_INPUT', 'window is required'));
  const outcome = await outcomeOf(send, ledger);
  expect(outcome).toEqual(await outcomeOf(send, reference));
  expect(valid).toContainEqual(outcome);
}

/** The outcome that `resolveRun` must have, worked out from the stored rows. */
async function expectedResolution(ledger: TestLedger, key: RunKey, committed: boolean) {
  const id = runId(key);
  const run = await storedRun(ledger, key);
  if (!run) return refusal('NOT_FOUND', 'no run', id);

  const all = await ledger.internals().db.all(tables.attempts, { runId: id });
  const resolved = all.sort((a, b) => a.number - b.number).findLast((each) => each.resolution);
  const isRepeat =
    run.state === 'SUCCEEDED'
      ? committed
      : run.state !== 'UNCERTAIN' &&
        run.state !== 'RUNNING' &&
        resolved?.resolution?.committed === committed;
  if (run.state !== 'UNCERTAIN' && !isRepeat) return refusal('CONFLICT', id);

  const resolvedState = committed ? 'SUCCEEDED' : 'FAILED';
  const state = isRepeat ? run.state : resolvedState;
  return { result: [expect.objectContaining({ id, state })] };
}

/** Resolves a run on both ledgers. A pruned run is settled, so the reference does not change it. */
async function checkResolve(ledgers: Ledgers, key: RunKey, committed: boolean) {
  const send: Send = (context) =>
    resolveRun(context, { id: runId(key), committed, reason: 'Looked.' });
  const expected = await expectedResolution(ledgers.reference, key, committed);
  const pruned = await wasPruned(ledgers, key);

  const referenceOutcome = await outcomeOf(send, ledgers.reference);
  expect(referenceOutcome).toEqual(expected);
  expect(await outcomeOf(send, ledgers.ledger)).toEqual(
    pruned ? refusal('NOT_FOUND', 'no run', runId(key)) : referenceOutcome,
  );
}

/** Decides the due runs as a watchdog would. Resolves to the decisions and what they were based on. */
const decideDueRuns: Send = async (context) => {
  const { runs } = await dueRuns(context, 1000);
  const contexts = await readDecisionContexts(context, runs);
  const proposals = runs.map((run, index) => ({
    ...{ runId: run.id, runVersion: run.version },
    ...decide(run, contexts[index]!.jobVersion, contexts[index]!),
  }));
  await recordDecisions(context, proposals);
  return [
    proposals,
    contexts.map(({ earlierBreaches, resumedAt }) => [earlierBreaches, resumedAt]),
  ];
};

const readGates: Send = async (context) =>
  Promise.all(NAMES.map(async (job) => [...(await cohortGates(context, job, COHORTS))]));

/** Most requests name an existing run of any age, so that reports arrive hours or weeks late. */
function checkRandomRequest(ledgers: Ledgers, { below, pick }: SeededRandom, runs: readonly Run[]) {
  const { now } = ledgers.ledger.clock;
  const current = { job: pick(NAMES), cohort: pick(COHORTS), window: null };
  const { job, cohort, window } = pick([current, pick(runs), pick(runs.slice(-12))]);
  const run = { job, cohort, window };
  const report = { run, attemptKey: `attempt-${now}-${below(1e9)}` };
  const times = { sentAt: now, finishedAt: (window ?? now) + MINUTE };
  const [revision, flag, hours] = [pick(['r1', 'r2', null]), below(2) === 0, 1 + below(40)];
  const command = { experiment: job, cohort, reason: 'Looked into it.' };

  const onRun = (send: Send, allowedRefusal?: Request['allowedRefusal']) => () =>
    check(ledgers, { send, run, allowedRefusal });
  const other = (send: Send) => () => check(ledgers, { send });

  return pick([
    onRun(
      (context) => startRun(context, { ...report, revision, idempotent: flag }),
      REVISION_CONFLICT,
    ),
    onRun((context) => completeRun(context, report)),
    onRun((context) => completeRun(context, { ...report, times })),
    onRun((context) => failRun(context, { ...report, errorCode: 'BROKEN' })),
    onRun((context) => timeOutRun(context, report)),
    () => checkResolve(ledgers, { job, cohort, window: window ?? 0 }, flag),
    onRun(
      (context) =>
        skipRun(context, { ...report, code: 'HOLIDAY', ...(flag && { attemptKey: null }) }),
      flag ? refusal('CONFLICT', 'already succeeded') : undefined,
    ),
    onRun((context) => expectRun(context, { run, revision }), REVISION_CONFLICT),
    onRun((context) =>
      ping(context, { ...report, signal: { kind: 'SUCCESS' }, rid: null, create: false }),
    ),
    other((context) =>
      pauseJobs(context, { jobs: job, until: now + hours * HOUR, reason: 'Maintenance.' }),
    ),
    other((context) => holdCohort(context, flag ? 'ROLLBACK' : 'FREEZE', command)),
    other((context) => resumeCohort(context, command)),
    other((context) => checkIn(context, { unreachableFor: hours * HOUR })),
    other((context) =>
      defineJob(context, { name: job, revision, grace: hours * HOUR, reason: 'Tuning.' }, {}),
    ),
  ])();
}

/** A short random history may miss some outcomes of `resolveRun`, so this goes through each one. */
async function checkEveryResolveOutcome(ledgers: Ledgers) {
  const { ledger, reference } = ledgers;
  const run = { job: 'manual', cohort: 'a', window: ledger.clock.now - 1 };
  await checkResolve(ledgers, run, true); // The run does not exist.
  await check(ledgers, {
    run,
    send: (context) => timeOutRun(context, { run, attemptKey: 'timed-out' }),
  });
  expect(await storedRun(ledger, run)).toMatchObject({ state: 'UNCERTAIN' });
  // The first resolves the run, the second is a repeat, and the third conflicts.
  for (const committed of [true, true, false]) await checkResolve(ledgers, run, committed);

  const remaining = new Set((await allRuns(ledger)).map(({ id }) => id));
  const pruned = (await allRuns(reference)).filter(({ id }) => !remaining.has(id));
  expect(pruned).not.toEqual([]);
  for (const { job, cohort, window } of pruned) {
    const key = { job, cohort, window };
    await checkResolve(ledgers, key, true);
    await check(ledgers, {
      run: key,
      send: (context) => completeRun(context, { run: key, attemptKey: 'after-pruning' }),
    });
  }
}

/** Oldest window first. */
const allRuns = async (ledger: TestLedger) =>
  (await ledger.internals().db.find(tables.runs, {})).sort(
    (a, b) => a.window - b.window || (a.id < b.id ? -1 : 1),
  );

/** Counts runs in memory, independently of the store's SQL. */
function countInMemory(
  runs: readonly Run[],
  failed: ReadonlySet<string>,
  outages: readonly any[],
  by: keyof Run,
  now: number,
) {
  const counts = new Map<unknown, RunCounts>();
  for (const run of runs) {
    const rolledBack = run.excuse === 'ROLLED_BACK' && run.skipCode === null;
    const health = healthOf(rolledBack && failed.has(run.id) ? { ...run, excuse: null } : run, now);
    const missed = run.excuse === null && (health === 'LATE' || health === 'OVERDUE');
    const inOutage = outages.some((outage) => overlaps(outage, run.opensAt, run.deadline));
    const part = {
      [health === 'ON_TIME' ? 'onTime' : health.toLowerCase()]: 1,
      halted: Number(health === 'EXCUSED' && rolledBack),
      inOutages: Number(missed && inOutage && run.state !== 'FAILED'),
      excusedAfterDecision: Number(health === 'EXCUSED' && run.decided),
      retried: Number(run.attemptCount > 1),
      retries: Math.max(0, run.attemptCount - 1),
    };
    counts.set(run[by], addRunCounts(counts.get(run[by]) ?? NO_RUNS, part));
  }
  return counts;
}

async function expectExactCounts({ ledger, reference }: Ledgers, { below, pick }: SeededRandom) {
  const { now } = ledger.clock;
  const runs = await reference.internals().db.find(tables.runs, {});
  const outages = await reference.internals().db.find(tables.outages, {});
  const failures = await reference.internals().db.find(tables.attempts, {
    state: { $in: ['FAILED', 'UNCERTAIN'] },
    halted: false,
    fallback: false,
  });
  const failed = new Set(failures.map(({ runId }) => runId));
  const { prunedBefore } = await ledger.internals().head();
  const randomBoundary = () => pick(runs).window + pick([0, 1, below(DAY_MS)]);

  for (const by of ['job', 'cohort', 'revision'] as const) {
    const [from, to] = pick([
      [0, now + 1],
      [randomBoundary(), randomBoundary()].sort((a, b) => a - b),
    ]);
    const range = {
      ...{
        job: pick(NAMES),
        cohort: pick<string | null>([null, null, 'a']),
        revision: pick<string | null>([null, null, 'r1']),
      },
      ...widenToWholeDays({ from: from!, to: to! }, prunedBefore),
    };
    const inRange = runs.filter(
      (run) =>
        (['job', 'cohort', 'revision'] as const).every((key) =>
          [null, run[key]].includes(range[key]),
        ) &&
        run.window >= range.from &&
        run.window < range.to,
    );
    expect([range, await readRunCounts(ledger.internals().db, range, by, now)]).toEqual([
      range,
      countInMemory(inRange, failed, outages, by, now),
    ]);
  }
}

describeLedger('a ledger that rolls up and prunes', (open) => {
  test.each(testSeeds('1'))(
    'answers like one that keeps everything, and counts runs exactly (seed %i)',
    async (seed) => {
      const random = seededRandom(seed);
      const [ledger, reference] = [await open(), await openOnSqlite()];
      const ledgers = { ledger, reference };
      const checkAccepted = (send: Send) => check(ledgers, { send });
      for (const [name, fields] of Object.entries(JOBS)) {
        const job = { name, cohorts: COHORTS, experiment: name, ...fields };
        await checkAccepted((context) => defineJob(context, job, {}));
      }

      for (let step = 0; step < STEPS; step++) {
        const now = ledger.clock.now + (1 + random.below(random.pick([6, 72]) * 60)) * MINUTE;
        for (const each of [ledger, reference]) await each.advanceTo(iso(now));
        await checkAccepted((context) => checkIn(context, {}));

        for (const job of NAMES) {
          const cohort = random.pick(['a', 'a', 'b']);
          const run = { job, cohort, window: job === 'manual' ? now : null };
          await checkAccepted((context) =>
            completeRun(context, { run, attemptKey: `regular-${now}` }),
          );
        }
        const runs = await allRuns(reference);
        for (let left = random.below(9); left > 0; left--) {
          await checkRandomRequest(ledgers, random, runs);
        }
        if (random.below(4) > 0) await checkAccepted(decideDueRuns);
        const command = {
          experiment: random.pick(NAMES),
          cohort: random.pick(COHORTS),
          reason: 'Fixed.',
        };
        await checkAccepted((context) => resumeCohort(context, command));

        await expectExactCounts(ledgers, random);
        await random.pick([() => rollUpAll(ledger), () => pruneTo(ledger, 3)])();
        await expectExactCounts(ledgers, random);
        await checkAccepted(readGates);
      }

      await pruneTo(ledger, 3);
      await checkEveryResolveOutcome(ledgers);
      await expectExactCounts(ledgers, random);
      await checkAccepted(readGates);
      expect([ledger.logged, reference.logged]).toEqual([[], []]);
    },
    120_000,
  );
});
