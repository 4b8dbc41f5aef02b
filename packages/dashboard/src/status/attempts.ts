import type { AttemptDetailsFragment } from '../generated/graphql.ts';

type Attempt = AttemptDetailsFragment;

/** An attempt that left the work to another replica, or was cancelled, says nothing about its run. */
export const isUsed = ({ elsewhere, cancelled }: Attempt): boolean => !elsewhere && !cancelled;

export const isWork = (attempt: Attempt): boolean => isUsed(attempt) && !attempt.fallback;

/** Whether its work committed, but with counts below the minimum. */
export const isIncomplete = ({ state, committed }: Pick<Attempt, 'state' | 'committed'>): boolean =>
  state === 'FAILED' && committed === true;
