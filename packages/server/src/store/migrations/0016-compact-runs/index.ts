import type { Ddl } from '../ddl.ts';
import type { Step } from '../steps.ts';
import { copyRows } from './copy.ts';
import { createRules, RULES } from './rules.ts';
import { createIndexes, createTables } from './tables.ts';

/** Each table comes before those that it refers to. */
const REBUILT = [
  ...['affected_cohorts', 'holds', 'decisions', 'run_checks'],
  ...['events', 'attempts', 'runs'],
];

/**
 * The rollups' watermark followed the text ids within a window. It moves to the end of that window,
 * and the runs that it had not reached are set aside, to be added later.
 */
const FINISH_ROLLUP_WINDOW = [
  `update old_runs set set_aside = true
   where window_at = (select tallied_to from head) and id <= (select next_to_tally from head)`,
  `update head set tallied_to = tallied_to + 1, next_to_tally = null where next_to_tally is not null`,
];

/**
 * Tells SQLite that these partial indexes hold few runs of each job. It gathers no statistics by
 * itself, and would read a job's whole history from the narrower `runs_by_job`.
 */
const SQLITE_STATISTICS = [
  'analyze sqlite_schema',
  `insert into sqlite_stat1 (tbl, idx, stat)
   values ('runs', 'open_runs_by_cohort', '1000 2 1 1'), ('runs', 'runs_set_aside', '1000 2 1')`,
  'analyze sqlite_schema',
];

/** Rebuilds every table that held run ids as text. `tables/names.ts` describes the result. */
export const compactRuns = (ddl: Ddl): Step[] => [
  ...RULES.map(ddl.allow),
  // On PostgreSQL, this also stops any server of an earlier release from writing to them.
  ...REBUILT.map((table) => `alter table ${table} rename to old_${table}`),
  ...FINISH_ROLLUP_WINDOW,
  ...createTables(ddl),
  ...copyRows(ddl),
  ...REBUILT.map((table): Step => ({ sameCount: [`old_${table}`, table] })),
  { title: 'dropping the old tables', run: REBUILT.map((table) => `drop table old_${table}`) },
  { title: 'building indexes', run: createIndexes(ddl) },
  ...createRules(ddl),

  // Old rows are now pruned in ascending order.
  'drop index notifications_by_age',
  'create index notifications_by_age on notifications (at, seq)',

  ...ddl.onlyOnPostgres(
    // It counts as immutable, so that the planner replaces a call by its result. The id of a name
    // never changes, and no statement that calls it is planned once for several executions.
    `create function name_id(wanted text) returns integer language plpgsql immutable as $$ begin
       return (select id from names where name = wanted);
     end $$`,
    // The planner scans a table of under 500 rows, which costs over ten times as much as using its
    // index, for every name of every row. These rows prevent that. No real name has a control character.
    `insert into names (id, name) select -n, chr(1) || n from generate_series(1, 1000) n`,
    // Statistics of empty tables would be worse than none.
    `do $$ begin
       if exists (select 1 from runs offset 1000) then analyze names, ${REBUILT.join(', ')}; end if;
     end $$`,
  ),
  ...ddl.choose({
    sqlite: [...SQLITE_STATISTICS, 'create table vacuum_due (unused)'],
    postgres: [],
  }),
];
