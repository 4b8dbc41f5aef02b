import type { Instant } from '../../../domain/shared/instant.ts';
import type { RunCounts } from '../../../domain/slo/slo.ts';
import { STATE } from '../../tables/codes.ts';
import { BREACH_IF_DUE, IN_AN_OUTAGE, NOT_ON_TIME, ON_TIME } from '../shared/conditions.ts';
import { sameRunAs } from '../shared/keys.ts';

type CountName = Exclude<keyof RunCounts, 'inGaps'>;

/**
 * The count columns of a rollup. Rollups are stored in the table `tallies`, and never include a
 * pending run.
 */
export const ROLLUP_COLUMNS = {
  onTime: 'on_time',
  late: 'late',
  overdue: 'overdue',
  excused: 'excused',
  halted: 'halted',
  inOutages: 'in_outages',
  excusedAfterDecision: 'excused_after_decision',
  retried: 'retried',
  retries: 'retries',
} as const satisfies Partial<Record<CountName, string>>;

const countWhere = (where: string): string => `count(*) filter (where ${where})`;

const ROLLED_BACK = `excuse = 'ROLLED_BACK' and skip_code is null`;

/**
 * Whether the SLO counts a run. A rollback excuses only the work that it stopped, so it does not
 * excuse a run that has a failure of its own. The first test saves most look-ups of attempts.
 */
const COUNTS = `(excuse is null or ${ROLLED_BACK} and attempt_count > unused_attempts
  and exists (select 1 from attempts where ${sameRunAs('runs')}
    and attempts.state in (${STATE.FAILED}, ${STATE.UNCERTAIN})
    and not attempts.halted and not attempts.fallback))`;

/**
 * The select list that aggregates rows of `runs` into `RunCounts`. `now` matters only for runs
 * with no decision: a decided breach stays a miss even if the clock is set back.
 */
export function runCountColumns(now: Instant): string {
  const due = `(decided or deadline <= ${now})`;
  const unmet = `state <> ${STATE.SUCCEEDED} and ${COUNTS}`;
  const excused = `${NOT_ON_TIME} and not ${COUNTS}`;
  const retries = 'attempt_count - unused_attempts - 1';
  const expressions: Record<CountName, string> = {
    onTime: countWhere(ON_TIME),
    late: countWhere(`state = ${STATE.SUCCEEDED} and finished_at > deadline and ${COUNTS}`),
    overdue: countWhere(`${unmet} and ${due}`),
    excused: countWhere(excused),
    halted: countWhere(`${ROLLED_BACK} and ${excused}`),
    inOutages: countWhere(
      `${BREACH_IF_DUE} and ${due} and state <> ${STATE.FAILED} and ${IN_AN_OUTAGE}`,
    ),
    excusedAfterDecision: countWhere(`decided and ${excused}`),
    retried: countWhere(`${retries} > 0`),
    retries: `coalesce(sum(${retries}) filter (where ${retries} > 0), 0)`,
    pending: countWhere(`${unmet} and not ${due}`),
  };
  return Object.entries(expressions)
    .map(([name, sql]) => `${sql} as "${name}"`)
    .join();
}
