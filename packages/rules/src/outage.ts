import { hasReportedFailure, isOnTime, type RunFacts } from './breach.ts';

/** A client that retries gets its report through a shorter outage. */
const LONG_OUTAGE_MS = 10_000;
/** After an outage, a client that is backing off may take this long to try again. */
const RETRY_DELAY_MS = 15_000;

export interface Interval {
  readonly startedAt: number;
  readonly endedAt: number;
}

export interface OutageFacts {
  /** The outages that affected the run's job. They do not overlap. */
  readonly outages: readonly Interval[];
  /** When the run was decided or, if it is undecided, the present. */
  readonly decidedAt: number;
  /** Whether the cohort's last report came from a client that may not retry, such as a ping. */
  readonly mayNotRetry: boolean;
}

const between = (outages: readonly Interval[], from: number, to: number): Interval[] =>
  outages.filter(({ startedAt, endedAt }) => startedAt < to && endedAt > from);

const lengthOf = ({ startedAt, endedAt }: Interval): number => endedAt - startedAt;

/** Whether an outage of the ledger could have caused a breach. */
export function isExplainedByOutage(
  run: RunFacts & { readonly opensAt: number },
  { outages, decidedAt, mayNotRetry }: OutageFacts,
): boolean {
  const { opensAt, window, deadline, finishedAt } = run;
  if (isOnTime(run) || hasReportedFailure(run)) return false;

  const whileOpen = between(outages, opensAt, deadline);
  if (whileOpen.some((outage) => lengthOf(outage) >= LONG_OUTAGE_MS)) return true;

  if (run.state === 'SUCCEEDED') {
    // An outage that runs past the deadline goes on delaying the work, or a report without times.
    const endOfWork = finishedAt ?? Infinity;
    const lostTime = between(outages, window, deadline)
      .map(({ startedAt, endedAt }) => Math.min(endedAt, endOfWork) - Math.max(startedAt, window))
      .reduce((sum, length) => sum + length, 0);
    return endOfWork - deadline <= lostTime;
  }
  const nearDeadline = between(outages, opensAt, decidedAt).some(
    ({ endedAt }) => endedAt >= deadline - RETRY_DELAY_MS,
  );
  return nearDeadline || (mayNotRetry && whileOpen.length > 0);
}
