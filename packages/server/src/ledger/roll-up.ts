import { DAY, TALLY_AFTER } from '../domain/roll-up.ts';
import { markAfter, moveMark, settledAside, tallyAgain } from '../store/queries/keep-tallies.ts';
import type { Ledger } from './ledger.ts';

const RUNS_PER_TRANSACTION = 500;

/**
 * Brings the SLO's roll-ups up to date, and yields after each transaction. No answer depends on how
 * soon this is done, only how long it takes to give.
 */
export async function* rollUp(ledger: Ledger): AsyncGenerator<void> {
  const { db } = ledger;
  const until = ledger.now() - TALLY_AFTER;

  for (;;) {
    const head = await ledger.head();
    // Pruning waits for the mark, so it must not stay behind even where no run holds it up.
    if (head.talliedTo > until - DAY && !(await markAfter(db, head, 0, until))) break;
    await ledger.write(async (tx) => {
      if (tx.head.talliedTo >= until) return;
      const next = await markAfter(tx, tx.head, RUNS_PER_TRANSACTION, until);
      await moveMark(tx, next ?? { talliedTo: until, nextToTally: null });
    });
    yield;
  }

  while ((await settledAside(db, await ledger.head(), until, 1)).length > 0) {
    await ledger.write(async (tx) => {
      const ids = await settledAside(tx, tx.head, until, RUNS_PER_TRANSACTION);
      if (ids.length > 0) await tallyAgain(tx, ids);
    });
    yield;
  }
}
