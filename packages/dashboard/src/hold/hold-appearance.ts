import type { HoldStateFragment, Signal } from '../generated/graphql.ts';
import { type Appearance, getSignalAppearance } from '../status/appearance.ts';

/** How to show the signal of a cohort that has these holds. */
export const getCohortAppearance = (
  signal: Signal,
  holds: readonly HoldStateFragment[],
): Appearance =>
  getSignalAppearance(
    signal,
    holds.some(({ enforcement }) => enforcement.some(({ state }) => state !== 'APPLIED')),
  );

export const worstSignalOf = (holds: readonly HoldStateFragment[]): Signal =>
  holds.some(({ signal }) => signal === 'ROLLBACK') ? 'ROLLBACK' : 'FREEZE';
