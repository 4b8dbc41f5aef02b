import { EVENT, STATE } from '../packages/server/src/store/tables/codes.ts';
import { idOf, nameOf, RUN_KEY } from '../packages/server/src/store/tables/names.ts';

export interface History {
  /** The job must have one version, with a grace of one minute. */
  readonly job: string;
  readonly first: number;
  readonly every: number;
  readonly windows: number;
}

/**
 * Returns the SQL statements that insert a history for every cohort of a job: runs with their
 * attempts, events and decisions. One window in a hundred is missed, and the revision changes every
 * three days.
 */
export function historySql(database: 'sqlite' | 'postgres', history: History): string[] {
  const { job, first, every, windows } = history;
  const isAddedRun = `job_id = ${idOf(`'${job}'`)} and window_at >= ${first}`;
  const key = `cohort_id || '/' || window_at`;
  return [
    `insert into names (name) select cohort from members where job = '${job}'
     union select 'worker' order by 1 on conflict do nothing`,

    `insert into runs (${RUN_KEY}, opens_at, deadline, policy_version, version, state,
       revision, finished_at, attempt_count, refused_starts, applied_twice, decided)
     with recursive windows (at, number) as (
       select cast(${first} as bigint), 1
       union all select at + ${every}, number + 1 from windows where number < ${windows}
     )
     select at, ${idOf('job')}, ${idOf('cohort')}, at, at + 60000, 1, 2,
       case when missed then ${STATE.SCHEDULED} else ${STATE.SUCCEEDED} end, 'release-' || (at / 259200000),
       case when not missed then at + 1000 end, case when missed then 0 else 1 end, 0, false, missed
     from (select at, number % 100 = 50 as missed from windows) past cross join members
     where job = '${job}'`,

    `insert into attempts (${RUN_KEY}, number, attempt_key, guarded, state, revision, finished_at,
       recorded_at, lease, renewals)
     select ${RUN_KEY}, 1, cast(${key} as ${database === 'sqlite' ? 'blob' : 'bytea'}), true, state,
       revision, finished_at, finished_at, 30000, 0
     from runs where ${isAddedRun} and not decided`,

    `insert into events (seq, at, type, ${RUN_KEY}, actor_id)
     select last_event + row_number() over (order by window_at), coalesce(finished_at, deadline),
       case when decided then ${EVENT.DECISION_RECORDED} else ${EVENT.RUN_SUCCEEDED} end,
       ${RUN_KEY}, ${idOf(`'worker'`)}
     from runs cross join head where ${isAddedRun}`,

    `insert into decisions (${RUN_KEY}, seq, job, cohort, deadline, finding, action, enforced,
       during_outage, tolerated, observed_state, observed_at, policy_version, actor)
     select ${RUN_KEY}, seq, '${job}', ${nameOf('cohort_id')}, at, 'NOT_STARTED', 'ALERT', true,
       false, false, 'SCHEDULED', at, 1, 'watchdog'
     from events where type = ${EVENT.DECISION_RECORDED} and seq > (select last_event from head)`,

    'update head set last_event = (select max(seq) from events)',
    // With a real history, PostgreSQL would already have run ANALYZE automatically. SQLite never
    // does.
    ...(database === 'postgres' ? ['analyze'] : []),
  ];
}
