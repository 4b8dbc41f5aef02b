// The correction that `domain/clock/jump.ts` describes. The order of its steps matters.
import { formatDuration } from '@runledger/duration';
import { correctionOf } from '../../domain/clock/correction.ts';
import type { ClockError } from '../../domain/clock/jump.ts';
import { type Instant, iso } from '../../domain/shared/instant.ts';
import { shiftTimes } from '../../store/queries/clock/shift-times.ts';
import { deleteVoidRuns, markFutureRunsVoid } from '../../store/queries/clock/void-runs.ts';
import { rewindAvailability } from '../../store/queries/outages/rewind-availability.ts';
import { rewindRollups } from '../../store/queries/slo/update-rollups.ts';
import { clockCorrections } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { correctAcknowledgements, correctIncidents } from './correct-incidents.ts';
import { correctAttempts, moveAttempts } from './move-attempts.ts';
import { rewindPlanning, updateKeptRuns } from './rewind-planning.ts';
import { correctExcuses, voidDecisions } from './void-decisions.ts';
import { withdrawOutageNotices } from './withdraw-outage-notices.ts';

export async function correctClock(
  tx: Transaction,
  errors: readonly ClockError[],
): Promise<{ since: Instant; message: string }> {
  const correction = correctionOf(errors);
  const { since, afterEvent } = correction;
  const errorMs = errors.reduce((sum, error) => sum + error.errorMs, 0);
  const reason =
    `The ledger's clock was ${formatDuration(Math.round(errorMs / 1000) * 1000)} ahead from ` +
    `${iso(since)}. Its time and its records have been corrected.`;

  tx.setTimeBack(tx.now - errorMs);
  const seq = tx.emit({ type: 'CLOCK_CORRECTED', reason });
  tx.updateHead({
    lastClockCorrection: seq,
    workerClock: null,
    signOuts: tx.head.signOuts + 1, // Makes every server read the expiry of its cached sessions again.
  });
  const record = { seq, afterEvent, at: tx.now };
  tx.put(clockCorrections, { ...record, inProgress: true });

  // First every time is corrected, and then what was derived from the times.
  await rewindRollups(tx, since);
  for (const error of errors) await shiftTimes(tx, error);
  await correctAcknowledgements(tx, correction);
  const corrected = await correctAttempts(tx, correction);
  await rewindAvailability(tx, tx.now);

  await markFutureRunsVoid(tx);
  await rewindPlanning(tx, correction);
  await moveAttempts(tx, corrected);
  await correctExcuses(tx, correction);
  await correctIncidents(tx, correction, await voidDecisions(tx, correction));
  await withdrawOutageNotices(tx, correction);
  await deleteVoidRuns(tx, correction);
  await updateKeptRuns(tx, correction);

  tx.put(clockCorrections, { ...record, inProgress: false });
  return { since, message: reason };
}
