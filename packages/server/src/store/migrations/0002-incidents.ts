import type { Ddl } from './ddl.ts';

export const incidents = ({ name, json }: Ddl): string[] => [
  `alter table head add column last_notification bigint not null default 0`,
  `alter table events add column incident_id bigint`,

  `create table pauses (
    id bigint primary key,
    jobs ${name} not null,
    starts_at bigint not null,
    ends_at bigint,
    reason text not null,
    actor text not null,
    cancelled boolean not null
  )`,
  `create index pauses_by_end on pauses (ends_at)`,

  `create table incidents (
    id bigint primary key,
    job ${name} not null references jobs,
    opened_at bigint not null,
    resolved_at bigint,
    action text not null check (action in ('ALERT', 'FREEZE', 'ROLLBACK')),
    cohort_count integer not null,
    failing_count integer not null check (failing_count between 0 and cohort_count),
    breach_count bigint not null,
    acknowledgement ${json},
    announced_at bigint,
    has_news boolean not null,
    review_from bigint,
    review_by bigint,
    outage_at bigint,
    awaits_outage_notice boolean not null,
    constraint news_is_never_left_waiting check (not has_news or review_by is not null)
  )`,
  `create unique index one_open_incident on incidents (job) where resolved_at is null`,
  `create index incidents_by_job on incidents (job, id)`,
  `create index incidents_to_review on incidents (review_from)`,
  `create index incidents_of_outages on incidents (awaits_outage_notice, id)`,
  `create index unannounced_incidents on incidents (opened_at)
    where resolved_at is null and announced_at is null`,

  `create table affected_cohorts (
    incident bigint not null references incidents,
    cohort ${name} not null,
    status text not null check (status in ('FAILING', 'RECOVERED', 'REMOVED')),
    run_id ${name} not null references runs,
    window_at bigint not null,
    deadline bigint not null,
    state text not null,
    finding text,
    revision text,
    error_code text,
    action text not null,
    noted_at bigint not null,
    primary key (incident, cohort)
  )`,

  `create table channels (
    name ${name} primary key,
    routes ${json} not null,
    remind_every bigint,
    remind_always boolean not null,
    scope ${json},
    seen_at bigint not null
  )`,

  `create table notifications (
    seq bigint primary key,
    id text not null,
    type text not null,
    at bigint not null,
    thread ${name} not null,
    incident ${json},
    outage ${json},
    cohort ${json}
  )`,
  `create index notifications_by_thread on notifications (thread, seq)`,

  `create table deliveries (
    seq bigint not null references notifications,
    channel ${name} not null,
    thread ${name} not null,
    job ${name} not null,
    created_at bigint not null,
    state text not null check (state in ('PENDING', 'SENT', 'FAILED')),
    tries integer not null,
    first_tried_at bigint,
    next_try_at bigint,
    ended_at bigint,
    last_error text,
    primary key (seq, channel),
    constraint what_is_pending_is_tried_again check ((state = 'PENDING') = (next_try_at is not null)),
    constraint what_is_sent_was_tried check (state <> 'SENT' or tries > 0)
  )`,
  `create index deliveries_by_channel on deliveries (channel, state, seq)`,
  `create index given_up_deliveries on deliveries (channel, ended_at) where state = 'FAILED'`,
  `create index deliveries_by_thread on deliveries (thread, channel, state, seq)`,
];
