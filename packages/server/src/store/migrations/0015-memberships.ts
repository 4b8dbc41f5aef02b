import { NOT_CORRECTING } from './0009-clock-corrections.ts';
import type { Ddl } from './ddl.ts';

export const memberships = ({ name, elementsOf, allow, forbid }: Ddl): string[] => [
  `create table memberships (
    job ${name} not null references jobs,
    cohort ${name} not null,
    first_version integer not null,
    end_version integer check (end_version > first_version),
    position integer not null,
    listed boolean not null,
    primary key (job, cohort, first_version)
  )`,
  // A span begins where the version before lacks the cohort, and ends where the next one does.
  `insert into memberships (job, cohort, first_version, end_version, position, listed)
    select job, cohort, version, nullif(last_version, newest) + 1, position, true from (
      select *, case when is_last then version
        else lead(version) over (partition by job, cohort order by version) end as last_version
      from (
        select job, element.value as cohort, version, element.key as position,
          coalesce(lag(version) over by_cohort, -1) < version - 1 as is_first,
          coalesce(lead(version) over by_cohort, -1) <> version + 1 as is_last
        from policies, ${elementsOf('cohorts', 'element')}
        window by_cohort as (partition by job, element.value order by version)
      ) entries where is_first or is_last
    ) ends join (select name, version as newest from jobs) known on name = job
    where is_first`,
  `create index memberships_by_start on memberships (job, first_version)`,
  `create index memberships_by_end on memberships (job, end_version)`,

  `alter table policies add column cohort_count integer not null default 1 check (cohort_count > 0)`,
  `alter table policies add column only_cohort ${name}`,
  allow('a_definition_is_immutable'),
  `update policies set cohort_count = json_array_length(cohorts),
    only_cohort = case when json_array_length(cohorts) = 1 then cohorts ->> 0 end`,
  `alter table policies drop column cohorts`,
  ...forbid('a_definition_is_immutable', 'policies', NOT_CORRECTING),
  // A job whose cohorts come and go has many versions, and queries ask for the longest grace.
  `create index policies_by_grace on policies (grace)`,
];
