// The rollups (the table `tallies`) count exactly the runs that are behind the watermark and are
// not set aside. Such a run is never open, so its contribution depends only on its row, the
// outcomes of its attempts and the outages. Before any of those changes, the run is subtracted from
// the rollups and set aside. Once it has settled, it is added back.
import type { Outage } from '../../../domain/outages/outage.ts';
import { RUN_STATES, type Run } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { ROLLUP_SPANS, TEN_MINUTES_MS } from '../../../domain/slo/rollup.ts';
import { STATE } from '../../tables/codes.ts';
import type { Head } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import type { BatchStatement, Transaction } from '../../unit-of-work/transaction.ts';
import {
  allOf,
  type Condition,
  DECIDED_BREACH,
  dueAfter,
  IN_AN_OUTAGE,
  OPEN,
} from '../shared/conditions.ts';
import {
  jobInScope,
  KEY_OF_RUN,
  nameOf,
  ofRuns,
  partsOf,
  RUN_ID_COLUMNS,
  RUN_KEY,
  runIdOf,
  type RunIdRow,
} from '../shared/keys.ts';
import { runCountColumns, ROLLUP_COLUMNS } from './run-count-columns.ts';

/**
 * How far the rollups have got. It follows the primary key of `runs`, so it can stop partway
 * through the runs of one window.
 */
export type Watermark = Pick<Head, 'rolledUpTo' | 'nextToRollUp'>;

// PostgreSQL estimates a range from plain bounds on `window_at`, but not from a comparison of rows.
const behindWatermark = ({ rolledUpTo, nextToRollUp }: Watermark): Condition =>
  nextToRollUp === null
    ? ['window_at < ?', rolledUpTo]
    : [`(${RUN_KEY}) < (${KEY_OF_RUN})`, ...partsOf(nextToRollUp)];

const aheadOfWatermark = ({ rolledUpTo, nextToRollUp }: Watermark): Condition =>
  nextToRollUp === null
    ? ['window_at >= ?', rolledUpTo]
    : [`window_at >= ? and (${RUN_KEY}) >= (${KEY_OF_RUN})`, rolledUpTo, ...partsOf(nextToRollUp)];

/**
 * PostgreSQL cannot index a longer key. Only long names and a long revision made of four-byte
 * characters can exceed this.
 */
const FITS_INDEX_KEY = `octet_length(
  ${nameOf('job_id')} || ${nameOf('cohort_id')} || coalesce(revision, '')) <= 2600`;

/** A run is in the rollups only once its deadline has passed. */
const SETTLED_COUNTS = runCountColumns(Number.MAX_SAFE_INTEGER);

const LEVELS = [
  ...ROLLUP_SPANS.job.map((span) => `select false as by_cohort, ${span} as span`),
  ...ROLLUP_SPANS.cohort.map((span) => `select true, ${span}`),
].join(' union all ');

/**
 * Adds the matching runs to the rollups, or subtracts them. A rollup for a whole job has `''` as
 * its cohort, and a null revision is stored as `''`.
 */
function adjustRollups(sign: '+' | '-', [where, ...params]: Condition): Condition {
  const columns = Object.entries(ROLLUP_COLUMNS);
  return [
    `insert into tallies (job, cohort, span, starts_at, revision, ${Object.values(ROLLUP_COLUMNS).join()})
     select job, case when by_cohort then cohort else '' end, span, moment - moment % span,
       coalesce(revision, ''), ${columns.map(([name]) => `${sign}sum("${name}")`).join()}
     from (
       select ${nameOf('job_id')} as job, ${nameOf('cohort_id')} as cohort, revision,
         window_at - window_at % ${TEN_MINUTES_MS} as moment, ${SETTLED_COUNTS}
       from runs where ${where} group by job_id, cohort_id, 3, 4
     ) counted, (${LEVELS}) levels
     group by 1, 2, 3, 4, 5
     on conflict (job, cohort, span, starts_at, revision) do update
       set ${columns.map(([, column]) => `${column} = tallies.${column} + excluded.${column}`).join()}`,
    ...params,
  ];
}

const updateSetAside = (aside: boolean, [where, ...params]: Condition): Condition => [
  `update runs set set_aside = ${aside} where ${where}`,
  ...params,
];

async function runStatements(tx: Transaction, ...statements: Condition[]): Promise<void> {
  for (const [sql, ...params] of statements) await tx.update(sql, params);
}

const inRollups = (watermark: Watermark): Condition =>
  allOf(['not set_aside'], behindWatermark(watermark));

const subtractFromRollups: BatchStatement = (ids, watermark) =>
  adjustRollups('-', allOf(ofRuns(ids), inRollups(watermark)));

/**
 * Takes a run that is about to be overwritten out of the rollups, if they may count it. Returns the
 * run to store. A run that the watermark has not reached, as with any timely report, costs nothing.
 */
export function setAsideBeforeWrite(tx: Transaction, run: Run): Run {
  if (run.setAside || run.window > tx.head.rolledUpTo) return run;
  tx.beforeFlush(subtractFromRollups, run.id);
  return { ...run, setAside: true };
}

/**
 * The watermark after `count` more runs. Undefined unless more than that many remain before the
 * window `before`.
 */
export async function watermarkAfter(
  db: Reader,
  watermark: Watermark,
  count: number,
  before: Instant,
): Promise<Watermark | undefined> {
  const [where, ...params] = allOf(aheadOfWatermark(watermark), ['window_at < ?', before]);
  const [next] = await db.sql<RunIdRow>(
    `select ${RUN_ID_COLUMNS} from (select ${RUN_KEY} from runs where ${where}
       order by ${RUN_KEY} limit 1 offset ${count}) next`,
    params,
  );
  return next && { rolledUpTo: Number(next.window_at), nextToRollUp: runIdOf(next) };
}

/**
 * Adds the runs that the watermark passes to the rollups, but sets aside those that may still get a
 * report.
 */
export async function advanceWatermark(tx: Transaction, to: Watermark): Promise<void> {
  const passed = allOf(aheadOfWatermark(tx.head), inRollups(to));
  await runStatements(
    tx,
    updateSetAside(
      true,
      allOf(passed, [`(deadline > ? or ${OPEN} or not ${FITS_INDEX_KEY})`, tx.now]),
    ),
    adjustRollups('+', passed),
  );
  tx.updateHead(to);
}

/** The ids of runs that were set aside, and have since passed their deadline and been settled. */
export async function settledSetAsideRuns(
  db: Reader,
  watermark: Watermark,
  now: Instant,
  limit: number,
): Promise<string[]> {
  // `+ 0` stops the planner from using the index on `window_at`, which would scan all history.
  const rows = await db.sql<RunIdRow>(
    `select ${RUN_ID_COLUMNS} from runs where set_aside and not (${OPEN})
       and deadline <= ? and window_at + 0 < ?
       and ${FITS_INDEX_KEY} order by deadline limit ${limit}`,
    [now, watermark.rolledUpTo],
  );
  return rows.map(runIdOf);
}

export const addBackToRollups = (tx: Transaction, ids: readonly string[]): Promise<void> =>
  runStatements(tx, adjustRollups('+', ofRuns(ids)), updateSetAside(false, ofRuns(ids)));

/**
 * Sets aside the rolled-up breaches that overlap an outage, because a watchdog may report one long
 * afterwards. Call this before the outage is stored.
 */
export async function setAsideRunsInOutage(
  tx: Transaction,
  { startedAt, endedAt, jobs }: Outage,
): Promise<void> {
  const affected = allOf(
    [
      `${DECIDED_BREACH} and state in (?)`,
      RUN_STATES.filter((state) => state !== 'FAILED').map((state) => STATE[state]),
    ],
    dueAfter(startedAt),
    jobInScope(jobs),
    [`opens_at < ? and not ${IN_AN_OUTAGE}`, endedAt],
    inRollups(tx.head),
  );
  await runStatements(tx, adjustRollups('-', affected), updateSetAside(true, affected));
}

/**
 * Takes every run whose deadline is after `to` out of the rollups, and moves the watermark back to
 * that time, so that those runs can be changed or deleted directly.
 */
export async function rewindRollups(tx: Transaction, to: Instant): Promise<void> {
  const affected = allOf(dueAfter(to), inRollups(tx.head));
  await runStatements(tx, adjustRollups('-', affected), updateSetAside(true, affected));
  if (tx.head.rolledUpTo < to) return;
  tx.updateHead({ rolledUpTo: to, nextToRollUp: null });
  await runStatements(tx, updateSetAside(false, ['set_aside and window_at >= ?', to]));
  await tx.update('delete from tallies where starts_at > ?', [to]);
}
