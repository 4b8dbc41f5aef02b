import type { Ddl } from './ddl.ts';

export const availability = ({ name, json }: Ddl): string[] => [
  `alter table head add column servers ${json}`,
  `update head set servers = '[]'`,

  // SQLite cannot change a primary key, so the table is copied.
  `create table old_outages as select * from outages`,
  `drop table outages`,
  `create table outages (
    started_at bigint not null,
    ended_at bigint not null check (ended_at >= started_at),
    cause text not null,
    jobs ${json},
    scope ${name} not null,
    primary key (started_at, scope)
  )`,
  `insert into outages (started_at, ended_at, cause, scope)
    select started_at, ended_at, cause, '*' from old_outages`,
  `drop table old_outages`,
  `create index outages_by_end on outages (ended_at)`,
  `create index outages_by_scope on outages (scope, ended_at)`,

  `create table outage_scopes (
    scope ${name} not null,
    pattern ${name} not null,
    primary key (scope, pattern)
  )`,
  `insert into outage_scopes select distinct scope, '*' from outages`,
];
