import type { Ddl } from './ddl.ts';

const OPEN = `not decided and excuse is null and (state <> 'SUCCEEDED' or finished_at > deadline)`;

/** A run that is on time, and due within minutes of its window, enters none of these indexes. */
export const longLife = ({ name }: Ddl): string[] => [
  `alter table head add column tallied_to bigint not null default 0`,
  `alter table head add column next_to_tally text`,
  `alter table head add column pruned_before bigint not null default 0`,
  `alter table head add column last_expired_event bigint not null default 0`,

  `alter table runs add column set_aside boolean not null default false`,
  `create index runs_set_aside on runs (job, window_at) where set_aside`,
  `create index runs_to_tally on runs (deadline) where set_aside and not (${OPEN})`,
  `create index decided_breaches on runs (state, window_at desc, id)
    where decided and excuse is null and (state <> 'SUCCEEDED' or finished_at > deadline)`,

  `create table tallies (
    job ${name} not null,
    cohort ${name} not null,
    span bigint not null,
    starts_at bigint not null,
    revision ${name} not null,
    on_time bigint not null,
    late bigint not null,
    overdue bigint not null,
    excused bigint not null,
    in_outages bigint not null,
    excused_after_decision bigint not null,
    retried bigint not null,
    retries bigint not null,
    primary key (job, cohort, span, starts_at, revision)
  )`,

  `create table pruned_windows (
    job ${name} not null,
    cohort ${name} not null,
    ends_at bigint not null,
    primary key (job, cohort)
  )`,

  // With nulls in it, SQLite would walk through every past incident to find an unannounced one.
  `drop index incidents_to_review`,
  `create index incidents_to_review on incidents (review_from) where review_from is not null`,

  `create index notifications_by_age on notifications (at, seq desc)`,
  // Without these, the foreign keys would scan both tables for each run that is deleted.
  `create index holds_by_run on holds (run_id) where run_id is not null`,
  `create index affected_cohorts_by_run on affected_cohorts (run_id)`,
];
