import type { Instant } from '../shared/instant.ts';
import type { ClockError } from './jump.ts';

/** A move of the ledger's time back to the true time. */
export interface Correction {
  /** Newest first. */
  readonly errors: readonly ClockError[];
  /** The last time that is known to be true, and the last event by then. */
  readonly since: Instant;
  readonly afterEvent: number;
}

/** The stored record of a correction. */
export interface CorrectionRecord {
  /** The number of its event. The events between `afterEvent` and this one have wrong times. */
  readonly seq: number;
  readonly afterEvent: number;
  readonly at: Instant;
  /** True only inside its own transaction, where the database lets it change settled rows. */
  readonly inProgress: boolean;
}

export const correctionOf = (errors: readonly ClockError[]): Correction => ({
  errors,
  since: Math.min(...errors.map(({ jump }) => jump.startedAt)),
  afterEvent: Math.min(...errors.map(({ jump }) => jump.afterEvent)),
});

/** The true time of an instant that was read from the ledger's time. */
export const trueTime = ({ errors }: Correction, at: Instant): Instant =>
  errors.reduce((time, { jump, errorMs }) => (time > jump.startedAt ? time - errorMs : time), at);
