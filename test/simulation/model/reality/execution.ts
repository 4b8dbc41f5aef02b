// Facts about one execution, which need no knowledge of the ledger.
import type { Execution } from '../events.ts';

/** The work was done in full, whether or not its worker knows that. */
export const didSucceed = ({ outcome }: Execution) =>
  outcome === 'committed' || outcome === 'committed unknowingly';

export const didCommit = (execution: Execution) =>
  didSucceed(execution) || execution.outcome === 'fell short';

/** Nothing more is owed for its window. A worker that says there was nothing to do is believed. */
export const didSettle = (execution: Execution) =>
  didSucceed(execution) || execution.outcome === 'had nothing to do';

/** When the work ended or its process died. Infinity while it runs. */
export const endOf = ({ endedAt, call }: Execution) => endedAt ?? call.process.end?.at ?? Infinity;

export const didFail = (execution: Execution) =>
  endOf(execution) < Infinity &&
  !didSettle(execution) &&
  execution.outcome !== 'left it to the leader';

export const timeOf = (instant: number | undefined) =>
  Number.isFinite(instant) ? new Date(instant!).toISOString().slice(11, -1) : '?';

/** Starts with the number that the trace gives to the execution. */
export function describe(execution: Execution) {
  const { serial, call, job, cohort, window, beganAt, outcome, isFallback } = execution;
  const worker = `${isFallback ? 'fallback, ' : ''}${call.client} at ${call.revision} on ${call.process.machine.name}`;
  const span = `${timeOf(beganAt)} to ${timeOf(endOf(execution))}`;
  return `#${serial} ${job}/${cohort}/${timeOf(window)} (${worker}), ${span}: ${outcome ?? 'unfinished'}`;
}
