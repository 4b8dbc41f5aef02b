import type { Pause } from '../../../domain/jobs/pause.ts';
import type { Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { allOf, dueAfter, OPEN } from '../shared/conditions.ts';
import { jobInScope } from '../shared/keys.ts';

/** Excuses the stored open runs that overlap a new pause. */
export function pauseRuns(tx: Transaction, { jobs, startsAt, endsAt }: Pause): Promise<void> {
  const [where, ...params] = allOf(
    [`${OPEN} and deadline > ?`, startsAt],
    endsAt !== null && ['window_at < ?', endsAt],
    jobInScope([jobs]),
  );
  return tx.update(
    `update runs set excuse = 'PAUSED', version = version + 1 where ${where}`,
    params,
  );
}

/** The runs that were excused by the part of a pause that is still in the future. */
export function pausedRuns(db: Reader, { jobs, startsAt }: Pause, now: Instant): Promise<Run[]> {
  const [where, ...params] = allOf(
    [`excuse = 'PAUSED'`],
    startsAt > now ? dueAfter(startsAt) : ['window_at >= ?', now],
    jobInScope([jobs]),
  );
  return db.rows(runs, `select * from runs where ${where}`, params);
}
