export interface ReleasedHistory {
  readonly cohorts: number;
  readonly windows: number;
}

/** The history's first window. It ends well before the sample's own runs. */
export const FIRST_WINDOW = Date.UTC(2026, 0, 1);
export const EVERY_MS = 300_001;

const DIALECTS = {
  sqlite: {
    time: `strftime('%Y-%m-%dT%H:%M:%fZ', at / 1000.0, 'unixepoch')`,
    counts: `'{"treated":412}'`,
    uuid: `lower(${[4, 2, 2, 2, 6].map((bytes) => `hex(randomblob(${bytes}))`).join(` || '-' || `)})`,
  },
  postgres: {
    time: `to_char(to_timestamp(at / 1000.0) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
    counts: `'{"treated":412}'::json`,
    uuid: 'gen_random_uuid()',
  },
};

const numbers = (name: string, count: number): string =>
  `${name} (n) as (select cast(0 as bigint) union all select n + 1 from ${name} where n < ${count - 1})`;

/**
 * Returns the SQL that adds a history to the job `rewards` in the sample database of release 0.1.0.
 * Each run has an attempt and two events, except that one window in a hundred is missed and decided.
 */
export function releasedHistorySql(
  database: keyof typeof DIALECTS,
  { cohorts, windows }: ReleasedHistory,
): string[] {
  const { time, counts, uuid } = DIALECTS[database];
  const isAdded = `window_at < ${FIRST_WINDOW + windows * EVERY_MS}`;
  return [
    `insert into runs (id, job, cohort, window_at, opens_at, deadline, policy_version, version, state,
       revision, revision_pinned, started_at, finished_at, counts, attempt_count, refused_starts,
       applied_twice, decided)
     with recursive ${numbers('windows', windows)}, ${numbers('cohorts', cohorts)}
     select 'rewards/cohort-' || n || '/' || time, 'rewards', 'cohort-' || n, at, at, at + 60000, 1, 3,
       case when missed then 'SCHEDULED' else 'SUCCEEDED' end, '4f2a9c1', false,
       case when not missed then at + 10 end, case when not missed then at + 1000 end,
       case when not missed then ${counts} end, case when missed then 0 else 1 end, 0, false, missed
     from (select *, ${time} as time from (
       select ${FIRST_WINDOW} + n * ${EVERY_MS} as at, n % 100 = 50 as missed from windows) times) past
     cross join cohorts`,

    `insert into attempts (run_id, number, job, attempt_key, guarded, state, revision, started_at,
       finished_at, recorded_at, counts, lease, renewals)
     select id, 1, job, ${uuid}, true, state, revision, started_at, finished_at, finished_at, counts, 30000, 0
     from runs where ${isAdded} and not decided order by window_at`,

    `insert into events (seq, at, type, job, experiment, cohort, run_id, actor)
     select last_event + row_number() over (order by window_at), coalesce(finished_at, deadline),
       column1, job, 'loot', cohort, runs.id, 'worker'
     from head cross join runs cross join (values ('RUN_STARTED'), ('RUN_SUCCEEDED'), ('DECISION_RECORDED')) types
     where ${isAdded} and decided = (column1 = 'DECISION_RECORDED')`,

    `insert into decisions (run_id, seq, job, cohort, window_at, deadline, finding, action, enforced,
       during_outage, tolerated, observed_state, observed_at, policy_version, actor)
     select id, seq, runs.job, runs.cohort, window_at, deadline, 'NOT_STARTED', 'ALERT', true,
       false, false, state, deadline, 1, 'watchdog'
     from events join runs on id = run_id
     where type = 'DECISION_RECORDED' and seq > (select last_event from head)`,

    'update head set last_event = (select max(seq) from events)',
    ...(database === 'postgres' ? ['analyze'] : []),
  ];
}
