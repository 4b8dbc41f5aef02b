// What really happened in the window of one of the ledger's runs. `was…` is true only when the
// ledger has been told beyond doubt, and `may…` whenever the ledger could rightly believe it.
import type { Run } from '../database-reader.ts';
import type { Execution, Report } from '../events.ts';
import type { Interval } from '../history.ts';
import { didSettle, didSucceed } from './execution.ts';
import { mayBeFor } from './owed-work.ts';
import type { Reality } from './reality.ts';

const LONG_OUTAGE_MS = 10_000;
const MAX_RETRY_DELAY_MS = 15_000;

/** The work that may have been for this run. A replica that left it to the leader did none. */
export function workFor(reality: Reality, run: Run) {
  const { job, cohort, window, opensAt, deadline } = run;
  const longest = Math.max(...reality.history.versionsOf(job).map(({ period }) => period ?? 0));
  return reality.executionsOf(job, cohort).filter((each) => {
    if (each.outcome === 'left it to the leader') return false;
    if (each.window === window) return true;
    if (longest > 0)
      return !each.call.guarded && mayBeFor(reality, each, window, opensAt, window + longest);
    const { earliest, latest } = reality.endsOf(each);
    return latest > opensAt && earliest <= deadline && each.window === undefined;
  });
}

export const wasHeard = (reality: Reality, work: Execution, kind: Report['kind'], by = Infinity) =>
  reality.heardOf(work).some((report) => report.kind === kind && report.arrivedAt < by);

/** Whether the work succeeded by `deadline`, and its report arrived before `heardBy`. */
export const wasDoneBy = (
  reality: Reality,
  work: Execution,
  deadline: number,
  heardBy = Infinity,
) =>
  work.outcome === 'committed' &&
  reality.endsOf(work).latest <= deadline &&
  wasHeard(reality, work, 'complete', heardBy);

export const wasOnTime = (reality: Reality, run: Run, heardBy = Infinity) =>
  workFor(reality, run).some(
    (work) => work.window === run.window && wasDoneBy(reality, work, run.deadline, heardBy),
  );

/** Whether the work may have been on time, or had nothing to do. */
export const mayBeDone = (reality: Reality, run: Run) =>
  workFor(reality, run).some((work) =>
    didSucceed(work) ? reality.endsOf(work).earliest <= run.deadline : didSettle(work),
  );

/** The runs of the same cohort before this one, oldest first. */
export const runsBefore = (run: Run, runs: readonly Run[]) =>
  runs.filter(
    ({ job, cohort, window }) => job === run.job && cohort === run.cohort && window < run.window,
  );

/** The last `count` of those. */
export const lastRunsBefore = (run: Run, runs: readonly Run[], count: number) =>
  count === 0 ? [] : runsBefore(run, runs).slice(-count);

/** Whether these outages could have kept a working client from being heard before the decision. */
export function couldSilence(
  reality: Reality,
  outages: readonly Interval[],
  { job, cohort, window, opensAt, deadline }: Run,
  decidedAt: number,
) {
  const neverRetries = reality
    .executionsOf(job, cohort)
    .some(
      (each) =>
        each.call.client === 'ping' && each.window! <= window && reality.heardOf(each).length > 0,
    );
  return outages.some(({ startedAt, endedAt }) => {
    if (endedAt <= opensAt || startedAt >= decidedAt) return false;
    if (endedAt >= deadline - MAX_RETRY_DELAY_MS) return true;
    return neverRetries || endedAt - startedAt >= LONG_OUTAGE_MS;
  });
}
