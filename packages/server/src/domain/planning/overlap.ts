import { holdsLease } from '../runs/attempt.ts';
import type { Evidence } from '../runs/evidence.ts';
import { type GuardedStart, refusalByAttempt, type StartRefusal } from '../runs/guard.ts';
import { lapseLeases } from '../runs/lease.ts';
import { hasBeenServed } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';

/**
 * Finds the run that blocks a guarded start, among other runs of the same work. A live lease always
 * blocks it. Work that is uncertain or incomplete blocks it until that run's deadline.
 */
export function findBlockingRun(
  others: readonly Evidence[],
  request: GuardedStart,
  now: Instant,
): (StartRefusal & { evidence: Evidence }) | undefined {
  const refusals = others.flatMap((evidence) => {
    const { run, attempts } = lapseLeases(evidence, now);
    const isOver = hasBeenServed(run) || run.deadline <= now;
    const refusal = refusalByAttempt(isOver ? attempts.filter(holdsLease) : attempts, request);
    return refusal ? { ...refusal, evidence } : [];
  });
  return refusals.find(({ status }) => status === 'HELD') ?? refusals[0];
}
