import { unsettledTrouble } from '../../domain/gate.ts';
import { type Hold, isOnTrial } from '../../domain/holds/hold.ts';
import { currentRevisionOf, type Job } from '../../domain/jobs/job.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { readStreaks } from '../../store/queries/gates/gate-inputs.ts';
import { decisions, holds as holdRows } from '../../store/tables/index.ts';
import { groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { announceResume } from '../holds/announce-resume.ts';
import { activeHoldsIn, holdsOf, resumeHolds } from '../holds/holds.ts';
import { activeJobsOf } from '../shared/experiment-jobs.ts';
import { jobHasCohort } from '../shared/job-cohorts.ts';
import { releaseCohorts } from '../withdrawals/review-holds.ts';
import { loadGateInputs } from './load-gate-inputs.ts';

/** How far one job has come in proving that a cohort on trial is healthy. */
export interface TrialProgress {
  readonly job: string;
  readonly onTime: number;
  readonly needed: number;
}

/**
 * The jobs whose breaches placed the hold. If an operator may have placed it, or those jobs no longer
 * have the cohort, every job that does.
 */
async function jobsOnTrial(db: Reader, hold: Hold): Promise<Job[]> {
  const all: Job[] = [];
  for (const job of await activeJobsOf(db, hold.experiment)) {
    if (await jobHasCohort(db, job, hold.cohort)) all.push(job);
  }
  if (hold.rule === null) return all;
  const grounds = await db.all(decisions, { withdrawnAt: null, holdId: hold.id });
  const breached = all.filter(({ name }) => [hold, ...grounds].some(({ job }) => job === name));
  return breached.length > 0 ? breached : all;
}

/** The progress of each hold that is on trial, by its id. The holds are of one experiment. */
export async function trialProgressOf(
  db: Reader,
  holds: readonly Hold[],
  now: Instant,
): Promise<Map<number, TrialProgress[]>> {
  const onTrial = holds.filter(isOnTrial);
  const awaited = await Promise.all(
    onTrial.map(async (hold) => (await jobsOnTrial(db, hold)).map((job) => ({ hold, job }))),
  );
  const progress = new Map<number, TrialProgress[]>();
  const groups = groupBy(awaited.flat(), ({ hold, job }) => `${job.name} ${hold.trialStartedAt}`);
  for (const group of groups.values()) {
    const [{ hold: first, job }] = group;
    const current = await db.jobVersion(job.name, job.version);
    const query = {
      job: job.name,
      cohorts: group.map(({ hold }) => hold.cohort),
      revision: currentRevisionOf(job, current),
      since: first.trialStartedAt as Instant,
      limit: current.advanceAfter,
      minDuration: current.minDuration,
    };
    const streaks = await readStreaks(db, query, now);
    for (const { hold } of group) {
      const ofJob = { job: job.name, onTime: streaks.get(hold.cohort) ?? 0, needed: query.limit };
      progress.set(hold.id, [...(progress.get(hold.id) ?? []), ofJob]);
    }
  }
  return progress;
}

/** The cohorts that went on trial together get one message, when the last of them is done. */
async function announceIfOver(
  tx: Transaction,
  experiment: string,
  trialStartedAt: Instant,
): Promise<void> {
  const active = await activeHoldsIn(tx, experiment);
  if (active.some((hold) => isOnTrial(hold) && hold.trialStartedAt === trialStartedAt)) return;
  const passed = await tx.find(holdRows, {
    experiment,
    cleared: false,
    trialStartedAt,
    trialEndedAt: null,
    withdrawal: null,
  });
  const stillHeld = new Set(active.map(({ cohort }) => cohort));
  const cohorts = [...new Set(passed.map(({ cohort }) => cohort))].filter(
    (each) => !stillHeld.has(each),
  );
  const reason = 'Enough runs of the trial were on time.';
  await announceResume(tx, { experiment, trial: false, reason, actor: null }, cohorts.sort());
}

/** Ends the holds of one experiment that have passed their trial. */
async function passTrials(
  tx: Transaction,
  experiment: string,
  holds: readonly Hold[],
): Promise<void> {
  const progress = await trialProgressOf(tx, holds, tx.now);
  const proven = holds.filter(({ id }) =>
    progress.get(id)?.every(({ onTime, needed }) => onTime >= needed),
  );
  const passed = groupBy(proven, ({ cohort }) => cohort);
  if (passed.size === 0) return;

  // Trouble in any job of the experiment may yet fail the trial.
  const jobs = await activeJobsOf(tx, experiment);
  for (const input of await loadGateInputs(
    tx,
    [{ experiment, jobs, cohorts: [...passed.keys()] }],
    tx.now,
  )) {
    if (unsettledTrouble(input) !== undefined) passed.delete(input.cohort);
  }
  if (passed.size === 0) return;

  const reason = 'The cohort has passed its trial.';
  for (const ofCohort of passed.values()) {
    await resumeHolds(tx, ofCohort, { reason, actor: null, ending: 'TRIAL_PASSED' });
  }
  const starts = [...passed.values()].flat().map(({ trialStartedAt }) => trialStartedAt as Instant);
  for (const startedAt of new Set(starts)) await announceIfOver(tx, experiment, startedAt);
  await releaseCohorts(tx, experiment, [...passed.keys()]);
}

/** @param ids Each is an experiment and a cohort, with a slash between them. */
async function reviewTrials(tx: Transaction, ids: readonly string[]): Promise<void> {
  const holds = await Promise.all(
    ids.map((id) => holdsOf(tx, ...(id.split('/') as [string, string]))),
  );
  for (const [experiment, ofExperiment] of groupBy(holds.flat(), (hold) => hold.experiment)) {
    await passTrials(tx, experiment, ofExperiment);
  }
}

/** If the cohort is on trial, checks before the commit whether it has passed. */
export async function reviewTrial(
  tx: Transaction,
  experiment: string | null,
  cohort: string,
): Promise<void> {
  const onTrial = (await holdsOf(tx, experiment, cohort)).find(isOnTrial);
  if (onTrial) tx.beforeCommit(reviewTrials, `${onTrial.experiment}/${cohort}`);
}
