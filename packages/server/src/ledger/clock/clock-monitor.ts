import {
  CONFIRMATION_MS,
  explainStep,
  type Explanation,
  isContradicted,
  MIN_JUMP_MS,
  TOLERANCE_MS,
  type WorkerClock,
} from '../../domain/clock/jump.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { clockJumps } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';

interface Reading {
  readonly clock: Instant;
  readonly monotonic: number;
  readonly lastClockCorrection: number;
}

interface Step {
  /** The clock's first reading after it stepped back. */
  readonly seenAt: Instant;
  readonly explanation: Explanation | undefined;
}

/**
 * Records jumps of the clock, and follows a step back until it is confirmed. Each server has its
 * own. The model is in `domain/clock/jump.ts`.
 */
export class ClockMonitor {
  private previous: Reading | undefined;
  private step: Step | undefined;
  private workerClock: WorkerClock | undefined;

  /** Whether `confirmedStep` may have a result, so that it is worth a transaction. */
  get hasExplainedStep(): boolean {
    return this.step?.explanation !== undefined;
  }

  /** Notes the clock of a worker whose report has just arrived. The next transaction stores it. */
  onReport(sentAt: number, now: Instant): void {
    this.workerClock = { heardAt: now, lagMs: now - sentAt };
  }

  /** Runs first in every transaction, before anything reads its time. */
  async onBegin(tx: Transaction): Promise<void> {
    const { previous, workerClock } = this;
    const { clock } = tx;
    const { heartbeatAt, lastEvent, lastClockCorrection } = tx.head;
    const ledgerTime = heartbeatAt ?? clock;
    const monotonic = performance.now();
    this.previous = { clock, monotonic, lastClockCorrection };
    this.workerClock = undefined;

    const wasCorrected = previous?.lastClockCorrection !== lastClockCorrection;
    if (workerClock && !wasCorrected) tx.updateHead({ workerClock });

    const advancedMs = clock - (previous?.clock ?? -Infinity);
    const isSteady = advancedMs >= -TOLERANCE_MS && advancedMs <= MIN_JUMP_MS;
    if (wasCorrected || !isSteady || ledgerTime - clock <= TOLERANCE_MS) this.step = undefined;

    if (clock - ledgerTime > MIN_JUMP_MS) {
      const steppedMs = previous ? advancedMs - (monotonic - previous.monotonic) : 0;
      const sudden = steppedMs > (clock - ledgerTime) / 2;
      tx.put(clockJumps, { startedAt: ledgerTime, endedAt: clock, afterEvent: lastEvent, sudden });
    } else if (ledgerTime - clock > MIN_JUMP_MS && !this.step) {
      // What has been pruned cannot be corrected.
      const jumps = await tx.find(clockJumps, { startedAt: { $gte: tx.head.prunedBefore } });
      const step = { ledgerTime, clock, atStartup: previous === undefined };
      this.step = { seenAt: clock, explanation: explainStep(jumps, step) };
    }

    const aheadByMs = this.step?.explanation?.aheadByMs;
    if (aheadByMs !== undefined) tx.advanceTime(clock + aheadByMs);
  }

  /** The explanation of the clock's step back, once the ledger should act on it. */
  confirmedStep(tx: Transaction): Explanation | undefined {
    const { step } = this;
    if (!step?.explanation || tx.clock - step.seenAt < CONFIRMATION_MS) return undefined;
    const isCurrent = this.previous?.lastClockCorrection === tx.head.lastClockCorrection;
    const stands = isCurrent && !isContradicted(step.explanation, tx.head.workerClock);
    return stands ? step.explanation : undefined;
  }
}
