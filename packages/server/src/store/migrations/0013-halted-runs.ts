const IN_ROLLUPS = `not set_aside and (window_at < tallied_to or window_at = tallied_to and id > next_to_tally)`;

const HAS_OWN_FAILURE = `exists (select 1 from attempts where run_id = runs.id
  and attempts.state in ('FAILED', 'UNCERTAIN') and not attempts.halted and not attempts.fallback)`;

/** The rolled-up runs that a rollback excused. */
const EXCUSED_RUNS = `select job, cohort, revision, window_at, state, decided, ${HAS_OWN_FAILURE} as failed
  from runs, (select tallied_to, next_to_tally from head) watermark
  where excuse = 'ROLLED_BACK' and skip_code is null
    and (state <> 'SUCCEEDED' or finished_at > deadline) and ${IN_ROLLUPS}`;

const LEVELS = `select false as by_cohort, 86400000 as span
  union all select false, 600000 union all select true, 86400000`;

/**
 * Counts the halted runs in the existing rollups, and moves the runs that had failed by themselves
 * from the excused to the missed. Runs that were already pruned stay merely excused.
 */
export const haltedRuns = (): string[] => [
  `alter table tallies add column halted bigint not null default 0`,
  `update tallies set
     halted = found.halted,
     late = tallies.late + found.late,
     overdue = tallies.overdue + found.overdue,
     excused = tallies.excused - found.late - found.overdue,
     excused_after_decision = tallies.excused_after_decision - found.decided
   from (
     select job, case when by_cohort then cohort else '' end as cohort, span,
       window_at - window_at % span as starts_at, coalesce(revision, '') as revision,
       count(*) filter (where not failed) as halted,
       count(*) filter (where failed and state = 'SUCCEEDED') as late,
       count(*) filter (where failed and state <> 'SUCCEEDED') as overdue,
       count(*) filter (where failed and decided) as decided
     from (${EXCUSED_RUNS}) excused_runs, (${LEVELS}) levels
     group by 1, 2, 3, 4, 5
   ) found
   where tallies.job = found.job and tallies.cohort = found.cohort and tallies.span = found.span
     and tallies.starts_at = found.starts_at and tallies.revision = found.revision`,

  // For listing the runs of an experiment.
  `create index policies_by_experiment on policies (experiment, job, version)
    where experiment is not null`,
];
