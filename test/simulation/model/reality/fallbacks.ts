// A fallback runs only while its cohort is rolled back, and the work only while it is not. A
// fallback that fails is covered by a message.
import type { CheckContext } from '../check-context.ts';
import type { Execution } from '../events.ts';
import { describe, didFail, didSettle } from './execution.ts';

export function checkFallbacks(context: CheckContext) {
  const { world, history, reality, inbox, check, eventually } = context;

  world.on('workStarted', (execution) => {
    const { job, cohort, call, isFallback } = execution;
    const version = history.currentVersion(job);
    if (!call.guarded || version.experiment === null) return;
    // The ledger's answer may take a while to arrive, so what counts is the time since it was asked.
    const start = reality.startOf(execution);
    if (!start) return;
    const askedAt = start.earliestArrival;
    if (isFallback) {
      world.recordJudgement('fallbacks that began');
      check(
        history.wasHalted(version, cohort, askedAt - 1, Infinity),
        'Reality: a fallback runs only while its cohort is rolled back',
        describe(execution),
      );
    } else
      check(
        !history.hasBeenHalted(version, cohort, askedAt),
        'Reality: the work of a cohort that is rolled back does not begin',
        describe(execution),
      );
  });

  /** When the ledger has had the last word of the fallback, and has waited for its lease and a retry. */
  function knowableAt(failure: Execution) {
    const { job, window } = failure;
    const versions = history.versionsOf(job);
    const wait = Math.max(...versions.map(({ lease, grace }) => lease + grace));
    const lastWordAt = reality.heardOf(failure).at(-1)!.arrivedAt;
    return Math.max(reality.endsOf(failure).latest, lastWordAt, window!) + wait;
  }

  /** Whether people had paused the job, removed the cohort or chosen shadow mode. */
  const wasCalledOff = (failure: Execution) =>
    history.wasPaused(
      failure.job,
      Math.min(failure.window!, failure.call.calledAt) - 1,
      knowableAt(failure),
    ) ||
    history
      .versionsOf(failure.job)
      .some(
        ({ mode, cohorts }, index, all) =>
          (all[index + 1]?.createdAt ?? Infinity) >= Math.min(failure.window!, failure.beganAt) &&
          (mode === 'SHADOW' || !cohorts.includes(failure.cohort)),
      );

  /** Whether the window was served before the ledger knew of the failure, or by the call's own retry. */
  function wasMadeUpFor(failure: Execution) {
    const { job, cohort, window, call } = failure;
    const others = [...reality.executionsOf(job, cohort), ...reality.fallbacksOf(job, cohort)];
    const outcome = reality.heardOf(failure).find(({ kind }) => kind !== 'start');
    const knownAt = call.retries > 0 ? Infinity : (outcome?.arrivedAt ?? Infinity);
    return others.some(
      (other) =>
        other.window === window &&
        didSettle(other) &&
        other.call.calledAt + reality.errorOf(other).early <= knownAt,
    );
  }

  /** A message covers the rest of its incident. */
  function isCovered(failure: Execution) {
    const { job, cohort, call } = failure;
    const since = call.calledAt + reality.errorOf(failure).early;
    const dueBy = inbox.dueBy(job, knowableAt(failure));
    return inbox
      .threadsOf(job)
      .some(
        ({ alerts, resolvedAt }) =>
          resolvedAt >= since &&
          alerts.some(
            ({ at, failedFallbacks, hasMore }) =>
              at <= dueBy && (hasMore || failedFallbacks.includes(cohort)),
          ),
      );
  }

  const judged = new WeakSet<Execution>();
  eventually('Reality: a failure of a fallback is covered by a message', () => {
    for (const failure of reality.executions) {
      if (!failure.isFallback || !didFail(failure) || judged.has(failure)) continue;
      if (wasCalledOff(failure) || wasMadeUpFor(failure)) continue;
      if (!isCovered(failure)) return describe(failure);
      judged.add(failure);
      world.recordJudgement('failures of a fallback');
    }
    return undefined;
  });
}
