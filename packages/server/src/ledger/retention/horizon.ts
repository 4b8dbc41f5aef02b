import { MAX_JUMP_AGE_MS } from '../../domain/clock/jump.ts';
import { MAX_TRUSTED_OUTAGE_MS, retentionHorizon } from '../../domain/retention.ts';
import { DAY_MS } from '../../domain/schedule/time.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { startOf } from '../../domain/slo/rollup.ts';
import { outagesLongerThan } from '../../store/queries/outages/long-outages.ts';
import { clockJumps, events } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';

/**
 * Needs a transaction, because only then is a clock jump sure to have been recorded as an outage.
 */
async function computeHorizon(tx: Transaction, retention: number): Promise<Instant> {
  const longOutages = await outagesLongerThan(tx, MAX_TRUSTED_OUTAGE_MS);
  // Time that may yet be taken back does not count towards the age of the history either.
  const recentJumps = await tx.find(
    clockJumps,
    { endedAt: { $gte: tx.now - MAX_JUMP_AGE_MS } },
    { orderBy: { startedAt: 'desc' } },
  );
  return Math.min(
    retentionHorizon(tx.now, retention, longOutages),
    retentionHorizon(tx.now, retention, recentJumps),
    startOf(DAY_MS, tx.head.rolledUpTo),
  );
}

/**
 * Advances the horizon, before which history may be pruned. It never moves back, and stays at zero
 * while the ledger is younger than its retention period.
 */
export async function advanceHorizon(tx: Transaction, retention: number): Promise<void> {
  const horizon = await computeHorizon(tx, retention);
  if (horizon <= tx.head.prunedBefore) return;
  const [first] = await tx.find(events, {}, { orderBy: { seq: 'asc' }, limit: 1 });
  if (tx.head.prunedBefore > 0 || (first && first.at < horizon)) {
    tx.updateHead({ prunedBefore: horizon });
  }
}
