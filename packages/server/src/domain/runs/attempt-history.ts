import { type Attempt, endedAt, hasLapsed, type StateChange } from './attempt.ts';

/** Bounds the row of an attempt whose lease lapses and is revived over and over. */
const MAX_CHANGES = 100;

function changesOf(attempt: Attempt): readonly StateChange[] {
  const { changes, state, errorCode, resolution } = attempt;
  if (changes) return changes;
  if (state === 'RUNNING') return [];
  if (resolution) return [{ state, errorCode, at: resolution.at, source: 'RESOLUTION' }];
  return [
    { state, errorCode, at: endedAt(attempt), source: hasLapsed(attempt) ? 'LEASE' : 'WORKER' },
  ];
}

/** Every state that the attempt was in or was reported to be in, oldest first. */
export function historyOf(attempt: Attempt): StateChange[] {
  const { startedAt: at } = attempt;
  const start: StateChange[] =
    at === null ? [] : [{ state: 'RUNNING', at, errorCode: null, source: 'WORKER' }];
  return [...start, ...changesOf(attempt).toSorted((a, b) => a.at - b.at)];
}

/** Adds a change to an attempt's history, and sets the fields that follow from it. */
export function recordChange(
  attempt: Attempt,
  change: StateChange,
  fields: Partial<Attempt>,
): Attempt {
  const earlier = changesOf(attempt).slice(0, MAX_CHANGES - 1);
  return { ...attempt, ...fields, changes: earlier.length > 0 ? [...earlier, change] : null };
}

export const workerHasReported = (
  attempt: Attempt,
  { state, errorCode }: Pick<StateChange, 'state' | 'errorCode'>,
): boolean =>
  changesOf(attempt).some(
    (change) =>
      change.source === 'WORKER' && change.state === state && change.errorCode === errorCode,
  );

export const workerFellShort = (attempt: Attempt): boolean =>
  workerHasReported(attempt, { state: 'FAILED', errorCode: 'INCOMPLETE' });

export const workerHasCommitted = (attempt: Attempt): boolean =>
  workerHasReported(attempt, { state: 'SUCCEEDED', errorCode: null }) || workerFellShort(attempt);
