import type { Ddl } from './ddl.ts';

/** Instants and durations are milliseconds, so that the same SQL runs on both databases. */
export const ledger = ({ name, json, ...ddl }: Ddl): string[] => [
  `create table head (
    id text primary key,
    heartbeat_at bigint,
    watchdog_seen_at bigint,
    last_event bigint not null,
    revocations integer not null
  )`,

  `create table jobs (
    name ${name} primary key,
    version integer not null,
    experiment ${name},
    inline boolean not null,
    created_at bigint not null,
    removed_at bigint,
    planned_through bigint not null,
    next_window bigint,
    next_deadline bigint,
    schedule_error text,
    reported_revision text
  )`,
  `create index jobs_by_experiment on jobs (experiment)`,
  `create index jobs_by_next_window on jobs (next_window)`,
  `create index jobs_by_next_deadline on jobs (next_deadline)`,

  `create table policies (
    job ${name} not null references jobs,
    version integer not null check (version > 0),
    created_at bigint not null,
    actor text not null,
    reason text,
    schedule_since bigint not null,
    schedule ${json},
    grace bigint not null check (grace > 0),
    cohorts ${json} not null,
    experiment ${name},
    revision text,
    lease bigint not null check (lease > 0),
    mode text not null check (mode in ('SHADOW', 'ENFORCE')),
    on_breach text not null check (on_breach in ('ALERT', 'FREEZE', 'ROLLBACK')),
    tolerance integer not null check (tolerance >= 0),
    at_least ${json},
    starts_at bigint,
    slo_target double precision not null check (slo_target > 0 and slo_target < 1),
    primary key (job, version)
  )`,
  ...ddl.forbid('a_definition_is_immutable', 'policies', 'true'),

  `create table members (
    job ${name} not null references jobs,
    cohort ${name} not null,
    added_at bigint not null,
    removed_at bigint,
    succeeded_at bigint,
    next_window bigint,
    primary key (job, cohort)
  )`,
  `create index members_by_next_window on members (job, next_window) where next_window is not null`,

  `create table runs (
    id ${name} primary key,
    job ${name} not null,
    cohort ${name} not null,
    window_at bigint not null,
    opens_at bigint not null,
    deadline bigint not null,
    policy_version integer not null,
    version integer not null,
    state text not null
      check (state in ('SCHEDULED', 'RUNNING', 'SUCCEEDED', 'FAILED', 'UNCERTAIN', 'SKIPPED')),
    excuse text,
    skip_code text,
    revision text,
    revision_pinned boolean not null,
    snapshot text,
    at_least ${json},
    started_at bigint,
    finished_at bigint,
    counts ${json},
    error_code text,
    attempt_count integer not null,
    refused_starts integer not null,
    applied_twice boolean not null,
    decided boolean not null,
    foreign key (job, policy_version) references policies,
    constraint one_run_for_each_window unique (job, cohort, window_at),
    constraint a_deadline_follows_its_window check (opens_at <= window_at and window_at < deadline),
    constraint a_success_has_a_time check (state <> 'SUCCEEDED' or finished_at is not null)
  )`,
  `create index runs_by_window on runs (window_at desc, id)`,
  `create index runs_by_job on runs (job, window_at desc, id)`,
  `create index uncertain_runs on runs (window_at desc, id) where state = 'UNCERTAIN'`,
  `create index open_runs_by_deadline on runs (deadline, id)
    where not decided and excuse is null and (state <> 'SUCCEEDED' or finished_at > deadline)`,
  `create index open_runs_by_cohort on runs (job, cohort, deadline)
    where not decided and excuse is null and (state <> 'SUCCEEDED' or finished_at > deadline)`,
  ...ddl.forbid(
    'an_open_window_keeps_its_deadline',
    'runs',
    'new.deadline <> old.deadline and old.window_at <= (select heartbeat_at from head)',
  ),
  ...ddl.forbid(
    'a_success_is_final',
    'runs',
    `old.state = 'SUCCEEDED' and (new.state <> old.state or new.finished_at <> old.finished_at)`,
  ),

  `create table attempts (
    run_id ${name} not null references runs,
    number integer not null check (number > 0),
    job ${name} not null,
    attempt_key ${name} not null,
    guarded boolean not null,
    state text not null check (state in ('RUNNING', 'SUCCEEDED', 'FAILED', 'UNCERTAIN', 'SKIPPED')),
    revision text,
    snapshot text,
    started_at bigint,
    finished_at bigint,
    recorded_at bigint not null,
    counts ${json},
    error_code text,
    lease bigint not null,
    lease_expires_at bigint,
    renewals integer not null,
    resolution ${json},
    primary key (run_id, number),
    constraint one_attempt_for_each_key unique (job, attempt_key),
    constraint a_running_attempt_has_a_lease
      check (state <> 'RUNNING' or not guarded or lease_expires_at is not null),
    constraint an_attempt_ends_after_it_starts check (finished_at >= started_at)
  )`,
  `create unique index one_live_guarded_attempt on attempts (run_id)
    where state = 'RUNNING' and guarded`,
  `create index leases on attempts (state, lease_expires_at) where lease_expires_at is not null`,

  `create table decisions (
    run_id ${name} primary key references runs,
    seq bigint not null unique,
    job ${name} not null,
    cohort ${name} not null,
    window_at bigint not null,
    deadline bigint not null,
    finding text not null
      check (finding in ('NOT_STARTED', 'UNFINISHED', 'FAILED', 'FINISHED_LATE')),
    action text not null check (action in ('ALERT', 'FREEZE', 'ROLLBACK')),
    enforced boolean not null,
    during_outage boolean not null,
    tolerated boolean not null,
    observed_state text not null,
    observed_at bigint not null,
    policy_version integer not null,
    experiment ${name},
    actor text not null,
    constraint nothing_is_decided_early check (observed_at >= deadline),
    constraint an_outage_causes_no_rollback
      check (action <> 'ROLLBACK' or not during_outage or finding = 'FAILED')
  )`,
  `create index decisions_by_job on decisions (job, seq)`,
  ...ddl.forbid('a_decision_is_never_rewritten', 'decisions', 'true'),

  `create table holds (
    id bigint primary key,
    experiment ${name} not null,
    cohort ${name} not null,
    signal text not null check (signal in ('FREEZE', 'ROLLBACK')),
    job ${name},
    run_id ${name} references runs,
    clears_from bigint,
    reason text not null,
    actor text not null,
    started_at bigint not null,
    ended_at bigint,
    cleared boolean not null,
    constraint only_a_resume_ends_a_rollback check (signal <> 'ROLLBACK' or not cleared)
  )`,
  `create index holds_by_cohort on holds (experiment, cleared, cohort)`,
  `create index standing_holds on holds (experiment, cohort) where ended_at is null`,
  `create unique index one_standing_rollback on holds (experiment, cohort)
    where signal = 'ROLLBACK' and ended_at is null`,

  `create table outages (
    started_at bigint primary key,
    ended_at bigint not null check (ended_at >= started_at),
    cause text not null
  )`,
  `create index outages_by_end on outages (ended_at)`,
  `create table silences (started_at bigint primary key, ended_at bigint not null)`,

  `create table backlogs (
    job ${name} not null,
    policy_version integer not null,
    first_window bigint not null,
    last_window bigint not null,
    first_deadline bigint not null,
    primary key (job, first_window),
    foreign key (job, policy_version) references policies
  )`,
  `create table gaps (
    job ${name} not null,
    policy_version integer not null,
    first_window bigint not null,
    last_window bigint not null,
    windows bigint,
    runs bigint,
    primary key (job, first_window),
    foreign key (job, policy_version) references policies
  )`,

  `create table api_keys (
    id ${name} primary key,
    hash text not null unique,
    name text not null,
    role text not null,
    post_only boolean not null default false,
    jobs ${json},
    created_at bigint not null,
    created_by text not null,
    revoked_at bigint
  )`,

  `create table events (
    seq bigint primary key,
    at bigint not null,
    type text not null,
    job ${name},
    experiment ${name},
    cohort ${name},
    run_id ${name},
    actor text,
    reason text
  )`,
  `create index events_by_type on events (type, seq)`,
  `create index events_by_job on events (job, seq)`,
  `create index events_by_run on events (run_id, seq)`,
];
