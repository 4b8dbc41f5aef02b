import { jumpMissedByWorker, lengthOfJump, MIN_JUMP_MS } from '../../domain/clock/jump.ts';
import type { Evidence } from '../../domain/runs/evidence.ts';
import { lapseLeases } from '../../domain/runs/lease.ts';
import type { RunKey } from '../../domain/runs/run.ts';
import { workBeganAt, type WorkerTimes } from '../../domain/runs/worker-times.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { Refusal } from '../../domain/shared/refusal.ts';
import { clockJumps } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { evidenceOf } from '../shared/evidence-of.ts';
import { locateRun } from './locate-run.ts';

/**
 * The run that a report without a window would have, if the ledger's clock has just jumped and the
 * worker's has not. Undefined unless the worker's clock is behind by the length of such a jump.
 */
export async function runByWorkerClock(
  tx: Transaction,
  { job, cohort }: RunKey,
  times: WorkerTimes,
  receivedAt: Instant,
): Promise<Evidence | undefined> {
  const lagMs = receivedAt - times.sentAt;
  if (lagMs <= MIN_JUMP_MS) return undefined;
  const jump = jumpMissedByWorker(await tx.all(clockJumps, { sudden: true }), lagMs, receivedAt);
  if (!jump) return undefined;

  const at = workBeganAt(times, receivedAt) - lengthOfJump(jump);
  try {
    const { run } = await locateRun(tx, { job, cohort, window: null }, at);
    return lapseLeases(await evidenceOf(tx, run), receivedAt);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
