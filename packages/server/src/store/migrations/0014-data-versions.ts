import type { Ddl } from './ddl.ts';

export const dataVersions = ({ name, elementsOf, onlyOnPostgres }: Ddl): string[] => [
  `alter table head add column data_version text not null default ''`,
  `alter table head add column context_version text not null default ''`,
  `alter table jobs add column has_start_pings boolean not null default false`,
  `update jobs set has_start_pings = true
   where name in (select job from attempts where state = 'RUNNING' and attempt_key like 'ping-unnamed-%')`,
  `create table upstream_jobs (name ${name} primary key)`,
  `insert into upstream_jobs
   select distinct upstream.value from policies, ${elementsOf('after_jobs', 'upstream')}`,
  ...onlyOnPostgres(
    // The free space lets PostgreSQL update a row without touching the index.
    `create table cohort_writes (cohort ${name} primary key, transaction_id bigint not null)
     with (fillfactor = 50)`,
    `create function require_unchanged(is_unchanged boolean) returns void language plpgsql as $$ begin
       if not is_unchanged then
         raise serialization_failure using message = 'Another server wrote first. This will be retried.';
       end if;
     end $$`,
  ),
];
