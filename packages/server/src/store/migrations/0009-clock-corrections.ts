import type { Ddl } from './ddl.ts';

export const NOT_CORRECTING = 'not exists (select 1 from clock_corrections where in_progress)';

export const clockCorrections = ({ json, allow, forbid }: Ddl): string[] => [
  `create table clock_jumps (
    started_at bigint primary key,
    ended_at bigint not null,
    after_event bigint not null,
    sudden boolean not null
  )`,
  `create table clock_corrections (
    seq bigint primary key,
    after_event bigint not null,
    at bigint not null,
    in_progress boolean not null
  )`,
  `alter table head add column last_clock_correction bigint not null default 0`,
  `alter table head add column worker_clock ${json}`,
  `alter table attempts add column window_picked_at bigint`,

  // A correction changes when a version was created, and moves a success to its true window.
  allow('a_definition_is_immutable'),
  ...forbid('a_definition_is_immutable', 'policies', NOT_CORRECTING),
  allow('a_success_is_final'),
  ...forbid(
    'a_success_is_final',
    'runs',
    `old.state = 'SUCCEEDED' and (new.state <> old.state or new.finished_at > old.finished_at)
      and ${NOT_CORRECTING}`,
  ),
];
