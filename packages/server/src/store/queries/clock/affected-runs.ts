import type { Correction } from '../../../domain/clock/correction.ts';
import type { Run } from '../../../domain/runs/run.ts';
import { STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, dueAfter, NOT_ON_TIME } from '../shared/conditions.ts';
import { RUN_KEY } from '../shared/keys.ts';

/** The runs with an attempt that may have wrong times: it has changed since, or it has a lease. */
export const runsReportedSince = (db: Reader, { afterEvent, since }: Correction): Promise<Run[]> =>
  db.rows(
    runs,
    `select * from runs where attempt_count > 0 and (${RUN_KEY}) in (select * from (
       select ${RUN_KEY} from events where seq > ?
       union all select ${RUN_KEY} from attempts
         where state in (${STATE.RUNNING}, ${STATE.UNCERTAIN}) and lease_expires_at > ?) reported)`,
    [afterEvent, since],
  );

/** The runs whose excuse depends on when a pause, a rollback or an edit took effect. */
export function runsToExcuseAgain(db: Reader, { since }: Correction): Promise<Run[]> {
  const [where, ...params] = allOf(dueAfter(since), [
    `${NOT_ON_TIME} and (excuse is null or excuse in ('PAUSED', 'ROLLED_BACK'))`,
  ]);
  return db.rows(runs, `select * from runs where ${where}`, params);
}
