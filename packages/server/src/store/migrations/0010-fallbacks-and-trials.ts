import type { Ddl } from './ddl.ts';

export const fallbacksAndTrials = ({ json }: Ddl): string[] => [
  `alter table policies add column advance_after integer not null default 1`,
  `alter table policies add column after_jobs ${json} not null default '[]'`,
  `alter table policies add column start_within bigint`,
  `alter table policies add column min_duration bigint`,

  `alter table attempts add column fallback boolean not null default false`,
  `alter table runs add column fallback_state text`,

  `alter table holds add column trial_started_at bigint`,
  `alter table holds add column trial_ended_at bigint`,
  `alter table notifications add column resume ${json}`,
];
