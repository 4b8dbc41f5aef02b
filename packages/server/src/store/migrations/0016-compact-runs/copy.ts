import { type Codes, EVENT, STATE } from '../../tables/codes.ts';
import type { Ddl } from '../ddl.ts';
import type { Copy } from '../steps.ts';

const idOf = (name: string): string => `(select id from names where name = ${name})`;

const codeOf = (codes: Codes, column: string): string =>
  `case ${column} ${Object.entries(codes)
    .map(([name, code]) => `when '${name}' then ${code}`)
    .join(' ')} end`;

/** @param changed The new columns, with their values. The `kept` ones are copied from the alias `old`. */
function insert(
  table: string,
  changed: Record<string, string>,
  kept: string,
  from: string,
): string {
  const keptColumns = kept.split(/\s+/);
  return `insert into ${table} (${[...Object.keys(changed), ...keptColumns].join()})
    select ${[...Object.values(changed), ...keptColumns.map((column) => `old.${column}`)].join()}
    from ${from}`;
}

/** Names are numbered in alphabetical order as far as they come together, as new ones are. */
const addNames = (columns: readonly string[], from: string): string =>
  `insert into names (name)
   with batch as materialized (select distinct ${columns.join()} from ${from})
   select wanted from (${columns.map((column) => `select ${column} as wanted from batch`).join(' union ')}) found
   where wanted is not null and ${idOf('wanted')} is null order by wanted`;

const keyOfRun = (alias: string): Record<string, string> => ({
  window_at: `${alias}.window_at`,
  job_id: idOf(`${alias}.job`),
  cohort_id: idOf(`${alias}.cohort`),
});

const HEX = '[0-9a-f]';

/** The SQL equivalent of `encodeKey`. */
const encodedKey = ({ choose }: Ddl, key: string): string =>
  choose({
    sqlite: `case when substr(${key}, -36) glob '${[8, 4, 4, 4, 12].map((n) => HEX.repeat(n)).join('-')}'
      then unhex(hex(substr(${key}, 1, length(${key}) - 36)) || '00' || substr(${key}, -36), '-')
      else cast(${key} as blob) end`,
    postgres: `case when translate(right(${key}, 36), '123456789abcdef', '${'0'.repeat(15)}')
        = '00000000-0000-0000-0000-000000000000'
      then convert_to(left(${key}, -36), 'utf8') || '\\x00'::bytea || uuid_send(right(${key}, 36)::uuid)
      else convert_to(${key}, 'utf8') end`,
  });

/** The window at the end of a run id. */
const windowOf = ({ choose }: Ddl, id: string): string =>
  choose({
    sqlite: `unixepoch(substr(${id}, -24, 19)) * 1000 + substr(${id}, -4, 3)`,
    postgres: `extract(epoch from substr(right(${id}, 24), 1, 19)::timestamp)::bigint * 1000
      + substr(right(${id}, 4), 1, 3)::integer`,
  });

/** Joins each run of a batch to its rows in a table, by look-ups whatever the statistics say. */
const withRowsOf = ({ choose }: Ddl, table: string, range: string): string =>
  choose({
    sqlite: `old_runs run cross join ${table} old where run.window_at ${range} and old.run_id = run.id`,
    postgres: `old_runs run, lateral (select * from ${table} where run_id = run.id offset 0) old
      where run.window_at ${range}`,
  });

const IN_KEY_ORDER = 'order by 1, 2, 3';

const runs = (ddl: Ddl): Copy => ({
  title: 'copying runs',
  table: 'old_runs',
  by: 'window_at',
  statements: (range) => [
    addNames(['job', 'cohort'], `old_runs where window_at ${range}`),
    insert(
      'runs',
      { ...keyOfRun('old'), state: codeOf(STATE, 'state') },
      `opens_at deadline started_at finished_at policy_version version attempt_count unused_attempts
       refused_starts report_wait early waived applied_twice decided set_aside excuse skip_code
       fallback_state error_code revision snapshot pinned_revision pinned_snapshot at_least counts`,
      `old_runs old where window_at ${range} ${IN_KEY_ORDER}`,
    ),
    insert(
      'attempts',
      {
        ...keyOfRun('run'),
        state: codeOf(STATE, 'old.state'),
        attempt_key: encodedKey(ddl, 'attempt_key'),
      },
      `number renewals started_at finished_at recorded_at window_picked_at lease lease_expires_at
       renewed_at guarded fallback idempotent will_retry incomplete halted has_times unused skip_code
       error_code revision snapshot counts resolution changes`,
      `${withRowsOf(ddl, 'old_attempts', range)} ${IN_KEY_ORDER}, number`,
    ),
  ],
});

const events = (ddl: Ddl): Copy => ({
  title: 'copying events',
  table: 'old_events',
  by: 'seq',
  statements: (range) => [
    addNames(['job', 'cohort', 'experiment', 'actor'], `old_events where seq ${range}`),
    insert(
      'events',
      {
        window_at: windowOf(ddl, 'run_id'),
        job_id: idOf('job'),
        cohort_id: idOf('cohort'),
        experiment_id: idOf('experiment'),
        actor_id: idOf('actor'),
        type: codeOf(EVENT, 'type'),
      },
      'seq at incident_id reason',
      `old_events old where seq ${range} order by seq`,
    ),
  ],
});

/** Copies a table in which `run_id` refers to a run, or is null. */
const referringToRuns = (table: string, by: string, kept: string): Copy => ({
  title: `copying ${table.replace('_', ' ')}`,
  table: `old_${table}`,
  by,
  statements: (range) => [
    insert(
      table,
      keyOfRun('run'),
      kept,
      `old_${table} old left join old_runs run on run.id = old.run_id where old.${by} ${range}`,
    ),
  ],
});

export const copyRows = (ddl: Ddl): (Copy | string)[] => [
  runs(ddl),
  events(ddl),
  referringToRuns(
    'decisions',
    'seq',
    `seq deadline observed_at hold_id withdrawn_at policy_version enforced during_outage tolerated
     job cohort experiment finding action observed_state actor rule explanation withdrawal`,
  ),
  referringToRuns(
    'holds',
    'id',
    `id clears_from started_at ended_at trial_started_at trial_ended_at cleared experiment cohort job
     signal reason actor rule withdrawal`,
  ),
  referringToRuns(
    'affected_cohorts',
    'incident',
    `incident deadline noted_at relapse_notice_at released_at after_success cohort status work state
     action finding revision error_code rule explanation withdrawal warnings upstream`,
  ),
  insert(
    'run_checks',
    keyOfRun('run'),
    'kind due_at',
    'old_run_checks old cross join old_runs run where run.id = old.run_id',
  ),
];
