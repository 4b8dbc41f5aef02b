import type { Ddl } from './ddl.ts';

export const dependencies = ({ name, json }: Ddl): string[] => [
  `create index policies_with_upstream on policies (job, version)
    where cast(after_jobs as text) <> '[]'`,
  `create index policies_with_start_within on policies (job, version)
    where start_within is not null`,

  `create table run_checks (
    run_id ${name} not null references runs on delete cascade,
    kind text not null check (kind in ('START', 'FALLBACK_RETRY')),
    due_at bigint,
    primary key (run_id, kind)
  )`,
  `create index due_run_checks on run_checks (due_at) where due_at is not null`,

  `alter table incidents add column only_warnings boolean not null default false`,
  `alter table incidents add column behind ${json} not null default '[]'`,
  `alter table incidents add column withheld_from ${json} not null default '[]'`,
  `alter table incidents add column jobs_behind ${json} not null default '[]'`,
  `alter table incidents add column owes_update_to ${json} not null default '[]'`,

  `alter table affected_cohorts add column work text check (work in ('FAILING', 'RECOVERED'))`,
  `update affected_cohorts
    set work = case status when 'FAILING' then 'FAILING' else 'RECOVERED' end`,
  `alter table affected_cohorts add column released_at bigint`,
  `alter table affected_cohorts add column warnings ${json} not null default '[]'`,
  `alter table affected_cohorts add column upstream ${json} not null default '[]'`,
];
