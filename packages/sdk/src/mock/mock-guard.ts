// When the mock refuses a guarded start. The rules, and their order, are the real ledger's.
import type { StartStatus } from '../generated/graphql.ts';
import {
  decidingAmong,
  fallbackStateOf,
  stateOf,
  unresolvedAttempt,
  usedAttempts,
  type MockAttempt,
  type MockRun,
} from './mock-run.ts';

interface GuardedStart {
  halted: boolean;
  hasFallback: boolean;
  idempotent: boolean;
}

export interface Refusal {
  status: Exclude<StartStatus, 'STARTED' | 'FALLBACK'>;
  blockingAttempt?: MockAttempt;
}

/** `idempotent` lets the work follow the work and the fallback the fallback, never one the other. */
function findBlockingAttempt(
  run: MockRun,
  { halted, idempotent }: GuardedStart,
): MockAttempt | undefined {
  const other = usedAttempts(run, !halted);
  const unsafeToRepeat = idempotent ? [] : usedAttempts(run, halted);
  const deciding = decidingAmong(unsafeToRepeat);
  return (
    run.attempts.find(({ state }) => state === 'RUNNING') ??
    unresolvedAttempt(other) ??
    (deciding?.state === 'UNCERTAIN' ? deciding : undefined) ??
    [...other, ...unsafeToRepeat].findLast(({ incomplete }) => incomplete)
  );
}

export function reasonToRefuse(run: MockRun, start: GuardedStart): Refusal | undefined {
  if (stateOf(run) === 'SUCCEEDED') return { status: 'ALREADY_SUCCEEDED' };
  if (start.halted && !start.hasFallback) return { status: 'HALTED' };
  if (fallbackStateOf(run) === 'SUCCEEDED') return { status: 'FALLBACK_COMMITTED' };

  const blockingAttempt = findBlockingAttempt(run, start);
  if (!blockingAttempt) return undefined;
  const { state } = blockingAttempt;
  if (state === 'RUNNING') return { status: 'HELD', blockingAttempt };
  return { status: state === 'UNCERTAIN' ? state : 'INCOMPLETE', blockingAttempt };
}
