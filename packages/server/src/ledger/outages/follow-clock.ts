import { CONFIRMATION_MS } from '../../domain/clock/jump.ts';
import { correctClock } from '../clock/correct-clock.ts';
import type { Ledger } from '../ledger.ts';
import { recordOutage } from './record-outage.ts';

/**
 * Corrects the ledger's time if its clock was ahead and has been set right. Resolves to a sentence
 * for the log if it did.
 */
export async function followClock(ledger: Ledger): Promise<string | undefined> {
  if (!ledger.clock.hasExplainedStep) return undefined;
  return ledger.write(async (tx) => {
    const step = ledger.clock.confirmedStep(tx);
    if (!step) return undefined;
    const { since, message } = await correctClock(tx, step.errors);
    // The windows within reach of the error may have had their starts refused.
    const startedAt = Math.max(since, tx.now - step.aheadByMs - CONFIRMATION_MS);
    await recordOutage(tx, { startedAt, endedAt: tx.now, cause: 'NO_HEARTBEAT', jobs: null });
    return message;
  });
}
