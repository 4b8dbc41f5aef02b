import type { Connection } from '../transport/connect.ts';
import { PATIENCE } from '../transport/keep-trying.ts';
import { addresseeAt } from './addressee.ts';
import { labelsOf, type Label } from './kept-report.ts';
import { sendKept } from './send-kept.ts';

export interface FlushOptions {
  /** For a URL on this machine: it is the same ledger, so send what other keys have kept too. */
  anyKey?: boolean | undefined;
}

/** How many kept reports met each fate. */
export interface Flushed {
  /** Undefined if there is no state folder. */
  folder: string | undefined;
  sent: number;
  /** Damaged, or refused for good. Each was a warning. */
  dropped: number;
  /** Still kept, because this key may not send them or this user may not read them. */
  left: number;
  /** Still kept, for want of `anyKey`. */
  otherKeys: number;
  /** Still kept, because they are for another URL. */
  otherLedgers: number;
}

export async function flush(
  connection: Connection,
  { anyKey }: FlushOptions = {},
): Promise<Flushed> {
  const { runtime } = connection;
  const disk = runtime.disk();
  const tally = {
    folder: disk?.place,
    sent: 0,
    dropped: 0,
    left: 0,
    otherKeys: 0,
    otherLedgers: 0,
  };
  if (!disk) return tally;

  const addresseeOf = addresseeAt(connection.endpoint());
  const waiting: Label[] = [];
  for (const label of labelsOf(await disk.list())) {
    const addressee = addresseeOf(label);
    if (addressee === 'another ledger') tally.otherLedgers++;
    else if (addressee === 'unsure' && !anyKey) tally.otherKeys++;
    else waiting.push(label);
  }

  await sendKept(
    {
      ...{ connection, disk, limits: { timeout: PATIENCE } },
      onFate(_, fate) {
        if (fate !== 'gone') tally[fate]++;
      },
    },
    waiting,
  );
  return tally;
}
