import { unsettledTrouble } from '../../domain/gate.ts';
import { type Hold, isOnTrial } from '../../domain/hold.ts';
import { currentRevisionOf, hasCohort, type Job } from '../../domain/jobs/job.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { readStreaks } from '../../store/queries/gates/gate-inputs.ts';
import { decisions } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf, resumeHolds } from '../holds/holds.ts';
import { activeJobsOf } from '../shared/experiment-jobs.ts';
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
    if (hasCohort(await db.jobVersion(job.name, job.version), hold.cohort)) all.push(job);
  }
  if (hold.rule === null) return all;
  const grounds = await db.all(decisions, { withdrawnAt: null, holdId: hold.id });
  const breached = all.filter(({ name }) => [hold, ...grounds].some(({ job }) => job === name));
  return breached.length > 0 ? breached : all;
}

/** Empty unless the hold is on trial. */
export async function trialProgressOf(
  db: Reader,
  hold: Hold,
  now: Instant,
): Promise<TrialProgress[]> {
  if (!isOnTrial(hold)) return [];
  const { experiment, cohort } = hold;
  const progressOf = async (job: Job): Promise<TrialProgress> => {
    const current = await db.jobVersion(job.name, job.version);
    const query = {
      ...{ experiment, job: job.name, cohorts: [cohort], since: hold.trialStartedAt as Instant },
      ...{ revision: currentRevisionOf(job, current), limit: current.advanceAfter },
    };
    const onTime = (await readStreaks(db, query, now)).get(cohort) ?? 0;
    return { job: job.name, onTime, needed: current.advanceAfter };
  };
  return Promise.all((await jobsOnTrial(db, hold)).map(progressOf));
}

/** Ends the holds of a cohort that have passed their trial. */
export async function reviewTrial(
  tx: Transaction,
  experiment: string | null,
  cohort: string,
): Promise<void> {
  const passed: Hold[] = [];
  for (const hold of await holdsOf(tx, experiment, cohort)) {
    const progress = await trialProgressOf(tx, hold, tx.now);
    const hasProof = progress.every(({ onTime, needed }) => onTime >= needed);
    if (progress.length > 0 && hasProof) passed.push(hold);
  }
  if (experiment === null || passed.length === 0) return;

  // Trouble in any job of the experiment may yet fail the trial.
  const jobs = await activeJobsOf(tx, experiment);
  const inputs = await loadGateInputs(tx, { experiment, jobs, cohorts: [cohort] }, tx.now);
  if (inputs.some((input) => unsettledTrouble(input) !== undefined)) return;

  const reason = 'The cohort has passed its trial.';
  await resumeHolds(tx, passed, { reason, actor: null, ending: 'TRIAL_PASSED' });
  await releaseCohorts(tx, experiment, [cohort]);
}
