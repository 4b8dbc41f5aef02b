import type { Execution } from '../events.ts';

/** The `atLeast` of every simulated job that has one. */
export const MINIMUM_COUNTS = { treated: 400 };

export const isShort = (counts: Record<string, number> | null | undefined) =>
  (counts?.treated ?? Infinity) < MINIMUM_COUNTS.treated;

/**
 * The serial number shows which execution a stored attempt or a kept report is about. A fallback
 * treats nobody, and the minimum does not apply to it.
 */
export const countsOf = ({ serial, outcome, isFallback }: Execution): Record<string, number> =>
  isFallback
    ? { serial }
    : { serial, treated: MINIMUM_COUNTS.treated - (outcome === 'fell short' ? 1 : 0) };
