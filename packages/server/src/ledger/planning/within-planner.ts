// Loads and stores the cohorts of a `within` job. The rules are in `domain/planning/within.ts`.
import { isDeepStrictEqual } from 'node:util';
import { haltsOf } from '../../domain/holds/hold.ts';
import type { Job, Member } from '../../domain/jobs/job.ts';
import { dueWindows, type WithinVersion } from '../../domain/planning/due-times.ts';
import { expectedRun, windowTemplate } from '../../domain/planning/expected-run.ts';
import { advance, type Cohort, isListedAt, windowForWork } from '../../domain/planning/within.ts';
import type { Evidence } from '../../domain/runs/evidence.ts';
import { type Run, runId, withExcuse } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { leasedRuns, runsAround } from '../../store/queries/runs/nearby-runs.ts';
import { saveRun } from '../../store/queries/runs/save-run.ts';
import { jobs, members, runs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { evidenceOf } from '../shared/evidence-of.ts';
import { allPauses } from './excuses.ts';
import type { Planner } from './planner.ts';

const COHORTS_PER_PLAN = 500;

interface Reading {
  /** Opens the windows that fall due by this time. */
  readonly through: Instant;
  /** Reads every run that a report of this time can concern, even if that takes a query. */
  readonly at?: Instant | undefined;
  /** A run that has just been saved. */
  readonly saved?: Evidence;
}

/** Queries for the runs that a report needs and the list lacks. An incomplete list is built again. */
async function readUnlisted(
  tx: Transaction,
  jobVersion: WithinVersion,
  member: Member,
  at: Instant | undefined,
): Promise<{ found: Run[]; listedFrom: Instant | null }> {
  const { job, cohort, listedFrom } = member;
  if (at === undefined || isListedAt(member, at)) return { found: [], listedFrom };
  const found = await runsAround(tx, jobVersion, cohort, at);
  if (isListedAt(member, tx.now)) return { found, listedFrom };
  const current = at === tx.now ? [] : await runsAround(tx, jobVersion, cohort, tx.now);
  return { found: found.concat(current, await leasedRuns(tx, job, cohort)), listedFrom: tx.now };
}

/** Writes nothing, so the runs that have fallen due are only in the result until it is saved. */
async function loadCohort(
  tx: Transaction,
  jobVersion: WithinVersion,
  cohort: string,
  { through, at, saved }: Reading,
): Promise<Cohort> {
  const { job, experiment } = jobVersion;
  const [member, holds, pauses] = await Promise.all([
    tx.require(members, { job, cohort }),
    holdsOf(tx, experiment, cohort),
    allPauses(tx),
  ]);
  const { windows: due, nextWindow } = dueWindows(jobVersion, member, { holds, pauses }, through);
  const { found, listedFrom } = await readUnlisted(tx, jobVersion, member, at);
  const known = [...found, ...(saved ? [saved.run] : [])].map(({ window }) => window);

  const load = async (window: Instant): Promise<Evidence | undefined> => {
    const own = window === saved?.run.window ? saved : undefined;
    let run = own?.run ?? (await tx.get(runs, { id: runId({ job, cohort, window }) }));
    if (due.includes(window)) {
      run ??= expectedRun(windowTemplate(jobVersion, window, pauses), cohort, holds);
      run = withExcuse({ ...run, early: false }, run.excuse);
    }
    // A listed run may have been pruned.
    return run && (own ? { ...own, run } : evidenceOf(tx, run));
  };
  const windows = [...new Set([...member.openWindows, ...due, ...known])].sort((a, b) => b - a);
  return {
    jobVersion,
    member: { ...member, nextWindow, listedFrom },
    runs: (await Promise.all(windows.map(load))).filter((each) => each !== undefined),
    rolledBackAt: haltsOf(holds).map(({ startedAt }) => startedAt),
  };
}

async function saveCohort(tx: Transaction, cohort: Cohort): Promise<void> {
  const { member } = cohort;
  for (const { run } of cohort.runs) {
    if (run !== (await tx.get(runs, { id: run.id }))) saveRun(tx, run);
  }
  const stored = await tx.require(members, { job: member.job, cohort: member.cohort });
  if (!isDeepStrictEqual(member, stored)) tx.put(members, member);
}

const membersDueBy = (db: Reader, job: string, by: Instant, limit: number): Promise<Member[]> =>
  db.find(members, { job, nextWindow: { $lte: by } }, { orderBy: { nextWindow: 'asc' }, limit });

export function withinPlanner(jobVersion: WithinVersion): Planner {
  const { job: name, grace } = jobVersion;
  const load = (tx: Transaction, cohort: string, reading: Reading): Promise<Cohort> =>
    loadCohort(tx, jobVersion, cohort, reading);
  const recentRuns = async (tx: Transaction, cohort: string): Promise<readonly Evidence[]> =>
    (await load(tx, cohort, { through: 0, at: tx.now })).runs;
  const anchor = async (db: Reader): Promise<Instant | null> =>
    (await membersDueBy(db, name, Number.MAX_SAFE_INTEGER, 1))[0]?.nextWindow ?? null;
  /** The job's next window is kept no later than that of any of its cohorts. */
  const setNextWindow = (tx: Transaction, job: Job, nextWindow: Instant | null): void => {
    tx.put(jobs, { ...job, nextWindow, nextDeadline: nextWindow && nextWindow + grace });
  };

  return {
    cost: 50,
    anchor,
    recentRuns,
    prefetch: (tx, cohort) => load(tx, cohort, { through: tx.now }),
    overlappingRuns: async (tx, { id, cohort }) =>
      (await recentRuns(tx, cohort)).filter(({ run }) => run.id !== id),
    windowFor: async (tx, cohort, at, finishedAt) =>
      cohort === null
        ? at
        : windowForWork(await load(tx, cohort, { through: at, at }), at, finishedAt),

    async plan(tx, job) {
      const due = await membersDueBy(tx, name, tx.now, COHORTS_PER_PLAN);
      await Promise.all(
        due.map(async ({ cohort }) =>
          saveCohort(tx, advance(await load(tx, cohort, { through: tx.now }), null, tx.now)),
        ),
      );
      setNextWindow(tx, job, await anchor(tx));
    },

    async onRunSaved(tx, saved, recoveredAt) {
      const { id, cohort, window, attemptCount } = saved.run;
      const { removedAt, openWindows } = await tx.require(members, { job: name, cohort });
      if (removedAt !== null) return [];

      const time = recoveredAt ?? Math.min(window, tx.now);
      // Only a recovery affects other runs, and only work outside the list can have missed one.
      const isUnlistedWork = attemptCount > 0 && !openWindows.includes(window);
      const at = recoveredAt !== null || isUnlistedWork ? time : undefined;
      const before = await load(tx, cohort, { through: time, at, saved });
      const next = advance(before, recoveredAt, tx.now);
      await saveCohort(tx, next);

      const job = await tx.require(jobs, { name });
      const { nextWindow } = next.member;
      if ((nextWindow ?? Infinity) < (job.nextWindow ?? Infinity))
        setNextWindow(tx, job, nextWindow);
      return before.runs.flatMap(({ run }, index) =>
        run.id !== id && run.excuse !== next.runs[index]?.run.excuse ? run : [],
      );
    },
  };
}
