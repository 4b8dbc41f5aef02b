// Looks up the rows that a report will need, so that handling it finds them in the cache.
import { DEFAULT_COHORT } from '../../domain/jobs/membership.ts';
import { isWithin } from '../../domain/planning/due-times.ts';
import { parseRunId, runId } from '../../domain/runs/run.ts';
import { workBeganAt } from '../../domain/runs/worker-times.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  attempts,
  decisions,
  jobs,
  members,
  runs,
  upstreamJobs,
} from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { holdsOf } from '../holds/holds.ts';
import { openIncidentOf } from '../incidents/review-incidents.ts';
import type { Ledger, WriteStep } from '../ledger.ts';
import { plannerFor, prefetchPlanning } from '../planning/choose-planner.ts';
import { allPauses } from '../planning/excuses.ts';
import { attemptsOf } from '../shared/evidence-of.ts';
import { hasCohort } from '../shared/job-cohorts.ts';
import { locateReport, type SentReport } from './locate-report.ts';

/** Reads only rows that are needed, in as many rounds as that takes. */
async function prefetchNeeded(
  tx: Transaction,
  sent: SentReport,
  receivedAt: Instant,
): Promise<void> {
  const { run, isNew } = await locateReport(tx, sent, receivedAt);
  const { experiment } = await tx.require(jobs, { name: run.job });
  await Promise.all([
    attemptsOf(tx, run),
    holdsOf(tx, experiment, run.cohort),
    openIncidentOf(tx, run.job),
    tx.get(upstreamJobs, { name: run.job }),
    // Picking the window of a new run has read the same rows.
    (!isNew || sent.target.window !== null) && prefetchPlanning(tx, run),
    run.decided && tx.get(decisions, { runId: run.id }),
  ]);
}

/** Reads every row that is likely to be needed, in two rounds. */
async function prefetchLikely(
  tx: Transaction,
  { target, key, times }: SentReport,
  receivedAt: Instant,
): Promise<void> {
  const { job } = target;
  const [{ version, experiment }, attempt, likelyMember] = await Promise.all([
    tx.require(jobs, { name: job }),
    tx.get(attempts, { job, key }),
    tx.get(members, { job, cohort: target.cohort ?? DEFAULT_COHORT }),
    tx.get(upstreamJobs, { name: job }),
    openIncidentOf(tx, job),
    allPauses(tx),
  ]);
  const current = await tx.jobVersion(job, version);
  const cohort = target.cohort ?? current.onlyCohort;
  if (cohort === null) return;

  const at = workBeganAt(times, receivedAt);
  const window = attempt
    ? parseRunId(attempt.runId).window
    : (target.window ??
      (isWithin(current) ? at : await plannerFor(current).windowFor(tx, cohort, at, null)));
  const { openWindows = [], nextWindow = null } = likelyMember ?? {};
  const windows = [window, ...openWindows, ...(nextWindow === null ? [] : [nextWindow])];
  const ids = windows.map((each) => runId({ job, cohort, window: each }));
  await Promise.all([
    hasCohort(tx, current, cohort),
    holdsOf(tx, experiment, cohort),
    ...ids.flatMap((id) => [tx.get(runs, { id }), tx.all(attempts, { runId: id })]),
  ]);
}

/** A report that is alone waits for the network, and one among many waits for the CPU. */
export function prefetchFor(ledger: Ledger, sent: SentReport): WriteStep<unknown> {
  return (tx, receivedAt) =>
    ledger.isShared && ledger.waitingWrites === 1
      ? prefetchLikely(tx, sent, receivedAt)
      : prefetchNeeded(tx, sent, receivedAt);
}
