import type { Ddl } from './ddl.ts';

export const targets = ({ name, json }: Ddl): string[] => [
  `create table targets (
    name ${name} primary key,
    description text,
    experiments ${json} not null,
    recheck_every bigint not null,
    registered_at bigint not null,
    seen_at bigint not null,
    fingerprint text,
    version bigint not null,
    lease_expires_at bigint,
    lease_holder text,
    needs_check boolean not null,
    next_check_at bigint not null,
    paused_until bigint,
    uncertain_at bigint,
    confirmed_at bigint,
    failures integer not null,
    last_error text,
    alerts ${json} not null
  )`,
  `create table target_cohorts (
    target ${name} not null references targets,
    experiment ${name} not null,
    cohort ${name} not null,
    rolled_back boolean not null,
    confirmed boolean not null,
    since bigint not null,
    after_version bigint not null,
    primary key (target, experiment, cohort)
  )`,
  `create index target_cohorts_by_state on target_cohorts (target, confirmed, since)`,
  `alter table notifications add column target ${json}`,
];
