import type { Instant } from '../../domain/shared/instant.ts';
import { DAY_MS, ROLLUP_DELAY_MS } from '../../domain/slo/rollup.ts';
import {
  watermarkAfter,
  advanceWatermark,
  settledSetAsideRuns,
  addBackToRollups,
} from '../../store/queries/slo/update-rollups.ts';
import type { Ledger } from '../ledger.ts';

const RUNS_PER_TRANSACTION = 500;

/**
 * Brings the SLO rollups up to date, and yields after each transaction. Rollups that are behind
 * make queries slower, but do not change their results.
 */
export async function* rollUp(ledger: Ledger): AsyncGenerator<void> {
  const { db } = ledger;
  const calledAt = ledger.now();
  // The ledger's time can be corrected between two steps.
  const limitAt = (now: Instant): Instant => Math.min(calledAt, now) - ROLLUP_DELAY_MS;

  for (;;) {
    const head = await ledger.head();
    const limit = limitAt(ledger.now());
    // Pruning never passes the watermark, so the watermark must advance even if there are no runs.
    if (head.rolledUpTo > limit - DAY_MS && !(await watermarkAfter(db, head, 0, limit))) break;
    await ledger.write(async (tx) => {
      const until = limitAt(tx.now);
      if (tx.head.rolledUpTo >= until) return;
      const next = await watermarkAfter(tx, tx.head, RUNS_PER_TRANSACTION, until);
      await advanceWatermark(tx, next ?? { rolledUpTo: until, nextToRollUp: null });
    });
    yield;
  }

  while (
    (await settledSetAsideRuns(db, await ledger.head(), limitAt(ledger.now()), 1)).length > 0
  ) {
    await ledger.write(async (tx) => {
      const ids = await settledSetAsideRuns(tx, tx.head, limitAt(tx.now), RUNS_PER_TRANSACTION);
      if (ids.length > 0) await addBackToRollups(tx, ids);
    });
    yield;
  }
}
