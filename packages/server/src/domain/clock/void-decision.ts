import { isBreach } from '@runledger/rules';
import type { Decision } from '../decisions/decision.ts';
import type { Run } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';
import { type Correction, trueTime } from './correction.ts';

/**
 * Whether a decision came so early that it cannot stand, even if its run is a breach by now: before
 * the window had really opened, or in time for its hold to stop the work.
 */
export function wasPremature(decision: Decision, run: Run, correction: Correction): boolean {
  const madeAt = trueTime(correction, decision.observedAt);
  return madeAt < run.window || (madeAt < run.deadline && run.refusedStarts > 0);
}

/** Whether a run will need a decision in place of a void one, if it is a breach at its deadline. */
export const mayBeDecidedAgain = (run: Run, now: Instant): boolean =>
  now < run.deadline || isBreach(run, now);
