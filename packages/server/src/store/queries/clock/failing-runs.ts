import type { Run, RunKey } from '../../../domain/runs/run.ts';
import { STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { RECOVERED } from '../shared/conditions.ts';
import { OF_COHORT, sameRunAs } from '../shared/keys.ts';

/**
 * A cohort's newest run since its last recovery that is grounds for an incident: it has failed, or
 * it has a standing decision that was neither tolerated nor made in shadow mode.
 */
export async function newestFailingRun(
  db: Reader,
  { job, cohort }: Omit<RunKey, 'window'>,
): Promise<Run | undefined> {
  const [run] = await db.rows(
    runs,
    `select * from runs where ${OF_COHORT} and excuse is null
       and window_at > coalesce((select window_at from runs
         where ${OF_COHORT} and ${RECOVERED} order by window_at desc limit 1), -1)
       and (state in (${STATE.FAILED}, ${STATE.UNCERTAIN}) or exists (select 1 from decisions
         where ${sameRunAs('runs')} and withdrawn_at is null and enforced and not tolerated))
     order by window_at desc limit 1`,
    [job, cohort, job, cohort],
  );
  return run;
}
