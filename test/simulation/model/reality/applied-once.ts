// The effects of guarded work are applied once, and no window is served by both work and fallback.
import type { CheckContext } from '../check-context.ts';
import type { Execution } from '../events.ts';
import { describe, didCommit } from './execution.ts';

export function checkAppliedOnce({ world, reality, check }: CheckContext) {
  /** Whether someone said that `slow` had not committed, and so let `other` start, too soon. */
  const wasGivenUpOn = (slow: Execution, other: Execution) =>
    reality.emptyLookUps.some(
      ({ job, cohort, window, isFallback, at }) =>
        job === slow.job &&
        cohort === slow.cohort &&
        window === slow.window &&
        isFallback === slow.isFallback &&
        at >= slow.call.calledAt &&
        at <= other.beganAt,
    );

  world.on('workEnded', (second) => {
    const { job, cohort, window, call } = second;
    if (!call.guarded || !didCommit(second)) return;
    world.recordJudgement(second.isFallback ? 'commits of a fallback' : 'guarded commits');
    for (const first of [
      ...reality.executionsOf(job, cohort),
      ...reality.fallbacksOf(job, cohort),
    ]) {
      if (first === second || first.window !== window) continue;
      const isSameKind = first.isFallback === second.isFallback;
      if (!isSameKind) world.recordJudgement('commits in a window that had both work and fallback');
      // Idempotent work has the same effect however often it runs, and so has its fallback.
      if (!didCommit(first) || (isSameKind && call.idempotent)) continue;
      check(
        wasGivenUpOn(first, second) || wasGivenUpOn(second, first),
        isSameKind
          ? 'Reality: guarded effects are applied once'
          : 'Reality: no window is served by both work and fallback',
        [first, second].map(describe),
      );
    }
  });
}
