import { reportWaitFor } from '@runledger/rules';
import { type Hold, isExcusedByRollback } from '../holds/hold.ts';
import type { JobVersion } from '../jobs/job.ts';
import { isPausedBetween, type Pause } from '../jobs/pause.ts';
import { type Excuse, excuseOf, type Run, runId } from '../runs/run.ts';
import { fixedTimetable } from '../schedule/index.ts';
import type { Instant } from '../shared/instant.ts';
import { isWithin } from './due-times.ts';
import { earlyOpening, isScheduled } from './window.ts';

/** What the runs of one window have in common. */
export interface WindowTemplate {
  readonly jobVersion: JobVersion;
  readonly window: Instant;
  readonly opensAt: Instant;
  readonly excuse: Excuse | null;
}

/** @param windowBefore The previous window. Used only if the job's schedule cannot supply it. */
export function windowTemplate(
  jobVersion: JobVersion,
  window: Instant,
  pauses: readonly Pause[],
  windowBefore: Instant | null = null,
): WindowTemplate {
  const { schedule } = jobVersion;
  const timetable = fixedTimetable(schedule);
  // On a `within` schedule, a success at any time in the preceding period would have made this run
  // unnecessary. An outage in that period could have lost that report, so the run opens at the
  // start of the period.
  const opensAt =
    schedule?.kind === 'within'
      ? window - schedule.within
      : earlyOpening(window, timetable ? timetable.previous(window) : windowBefore);

  let excuse: Excuse | null = null;
  if (window < (jobVersion.startsAt ?? 0)) excuse = 'PREDATES_JOB';
  else if (timetable && !isScheduled(timetable, window)) excuse = 'RESCHEDULED';
  else if (timetable?.isOptional(window)) excuse = 'OPTIONAL_WINDOW';
  else if (isPausedBetween(pauses, jobVersion.job, window, window + jobVersion.grace))
    excuse = 'PAUSED';
  return { jobVersion, window, opensAt, excuse };
}

/** The run that is expected from a cohort for a window, before any worker has reported on it. */
export function expectedRun(template: WindowTemplate, cohort: string, holds: readonly Hold[]): Run {
  const { jobVersion, window, opensAt } = template;
  const key = { job: jobVersion.job, cohort, window };
  const deadline = window + jobVersion.grace;
  return {
    id: runId(key),
    ...key,
    opensAt,
    deadline,
    policyVersion: jobVersion.version,
    early: isWithin(jobVersion), // Until the window falls due.
    version: 1,
    state: 'SCHEDULED',
    excuse:
      template.excuse ?? (isExcusedByRollback(holds, window, deadline) ? 'ROLLED_BACK' : null),
    skipCode: null,
    waived: false,
    revision: jobVersion.revision,
    snapshot: null,
    pinnedRevision: null,
    pinnedSnapshot: null,
    atLeast: null,
    startedAt: null,
    finishedAt: null,
    counts: null,
    errorCode: null,
    attemptCount: 0,
    unusedAttempts: 0,
    refusedStarts: 0,
    appliedTwice: false,
    fallbackState: null,
    reportWait: 0,
    decided: false,
    setAside: false,
  };
}

/** Moves a run that was written before its window opened to a job version created since then. */
export function withJobVersion(
  jobVersion: JobVersion,
  run: Run,
  holds: readonly Hold[],
  pauses: readonly Pause[],
  hasCohort: boolean,
): Run {
  const recomputed = expectedRun(windowTemplate(jobVersion, run.window, pauses), run.cohort, holds);
  const halted = run.excuse === 'ROLLED_BACK' && run.refusedStarts + run.attemptCount > 0;
  const superseded = run.excuse === 'SUPERSEDED' && isWithin(jobVersion);
  const early = run.early && recomputed.early;
  const excuse = hasCohort ? recomputed.excuse : 'REMOVED';
  return {
    ...run,
    opensAt: jobVersion.schedule ? recomputed.opensAt : run.opensAt,
    deadline: recomputed.deadline,
    policyVersion: jobVersion.version,
    early,
    reportWait: run.reportWait && reportWaitFor(jobVersion.grace),
    version: run.version + 1,
    excuse: halted || superseded ? run.excuse : excuseOf({ ...run, early }, excuse),
    revision:
      run.state === 'SCHEDULED' ? (run.pinnedRevision ?? jobVersion.revision) : run.revision,
  };
}
