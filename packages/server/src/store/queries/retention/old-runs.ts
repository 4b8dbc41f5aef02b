import type { Instant } from '../../../domain/shared/instant.ts';
import { MAX_TOLERANCE } from '../../../domain/shared/limits.ts';
import { ROLLUP_SPANS } from '../../../domain/slo/rollup.ts';
import { EVENT, STATE } from '../../tables/codes.ts';
import type { Head } from '../../tables/index.ts';
import type { Transaction } from '../../unit-of-work/transaction.ts';
import { BREACH_IF_DUE, isExplained, ON_TIME, OPEN } from '../shared/conditions.ts';
import { nameOf, RUN_KEY, sameCohortAs, sameRunAs } from '../shared/keys.ts';
import { deleteByKey, hasKey, type Key } from './by-key.ts';

// `old` is the candidate run. In a subquery, an unqualified column belongs to the subquery's table.
const SAME_COHORT = sameCohortAs('old');
const SAME_RUN = sameRunAs('old');
const JOB = nameOf('old.job_id');

/** `set_aside` covers undecided breaches, and every other run that is not in the rollups yet. */
const UNSETTLED = `set_aside or state = ${STATE.UNCERTAIN}
  or exists (select 1 from attempts where ${SAME_RUN} and state = ${STATE.RUNNING})`;

const REFERRED_TO = `exists (select 1 from holds where ${SAME_RUN})
  or exists (select 1 from affected_cohorts where ${SAME_RUN})`;

const IN_AN_OPEN_INCIDENT = `exists (select 1 from incidents where job = ${JOB} and resolved_at is null
  and exists (select 1 from events where ${SAME_RUN} and at >= opened_at
    and type + 0 in (${EVENT.DECISION_RECORDED}, ${EVENT.RUN_FAILED}, ${EVENT.RUN_UNCERTAIN})))`;

/**
 * The breaches that were tolerated before a hold are evidence for it, like the breach that it
 * names.
 */
const EVIDENCE_FOR_ACTIVE_HOLD = `exists (select 1 from decisions where ${SAME_RUN}
  and exists (select 1 from holds where experiment = decisions.experiment
    and cohort = decisions.cohort and ended_at is null
    and (job = decisions.job or id = decisions.hold_id)))`;

/** Lost windows are counted from the schedule, minus the runs that were reported in them. */
const AMONG_LOST_WINDOWS = ['gaps', 'backlogs']
  .map(
    (table) => `exists (select 1 from ${table}
      where job = ${JOB} and first_window <= old.window_at and last_window >= old.window_at)`,
  )
  .join(' or ');

/**
 * Whether the run can still affect a result. The gate reads a cohort's newest run that is neither
 * pending nor excused, `tolerance` reads back to its last on-time run, and a report without a
 * window goes to its newest run of all. So a run is kept, however old, until later runs before the
 * horizon determine all of those results without it.
 */
function affectsCurrentState(horizon: Instant): string {
  const later = `${SAME_COHORT} and window_at > old.window_at and window_at < ${horizon}`;
  const nextCountedRuns = `(select state, finished_at, deadline from runs where ${later}
    and (${ON_TIME} or ${BREACH_IF_DUE} and not ${isExplained('runs')})
    order by window_at limit ${MAX_TOLERANCE}) later`;
  return `case
    when exists (select 1 from runs
      where ${OPEN} and ${SAME_COHORT} and deadline > old.window_at and window_at + 0 < ${horizon}) then true
    when excuse is not null and not (${ON_TIME}) then not exists (select 1 from runs where ${later})
    when exists (select 1 from ${nextCountedRuns} where ${ON_TIME}) then false
    else ${ON_TIME} or (select count(*) from ${nextCountedRuns}) < ${MAX_TOLERANCE} end`;
}

/**
 * The condition for keeping a row of `runs` that has the alias `old` and a window before the
 * horizon.
 */
export const runIsNeeded = ({ prunedBefore, lastExpiredEvent }: Head): string =>
  [
    `deadline >= ${prunedBefore}`,
    `exists (select 1 from events where ${SAME_RUN} and seq + 0 > ${lastExpiredEvent})`,
    ...[UNSETTLED, REFERRED_TO, IN_AN_OPEN_INCIDENT, EVIDENCE_FOR_ACTIVE_HOLD, AMONG_LOST_WINDOWS],
    affectsCurrentState(prunedBefore),
  ].join(' or ');

/** Deletes runs with their events, attempts and decisions. Only their daily rollups are kept. */
export async function deleteRuns(tx: Transaction, keys: readonly Key[]): Promise<void> {
  const isDeleted = hasKey(RUN_KEY, keys);
  await tx.update(
    `delete from tallies where job in (select ${nameOf('job_id')} from runs where ${isDeleted})
       and cohort = '' and span in (?) and starts_at <= ?`,
    [ROLLUP_SPANS.job.slice(1), Math.max(...keys.map(([window = 0]) => window))],
  );
  // The pruned range extends to the cohort's next run, because on a `within` schedule any instant
  // can be a window.
  await tx.update(
    `insert into pruned_windows (job, cohort, ends_at)
     select ${JOB}, ${nameOf('old.cohort_id')}, max((select window_at from runs
       where ${SAME_COHORT} and window_at > old.window_at order by window_at limit 1))
     from runs old where ${isDeleted} group by job_id, cohort_id
     on conflict (job, cohort) do update set ends_at = excluded.ends_at
       where excluded.ends_at > pruned_windows.ends_at`,
    [],
  );
  for (const table of ['events', 'attempts', 'decisions', 'runs']) {
    await deleteByKey(tx, table, RUN_KEY, keys);
  }
}
