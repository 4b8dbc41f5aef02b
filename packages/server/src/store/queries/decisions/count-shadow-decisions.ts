import { type Rule, RULES } from '@runledger/rules';
import type { Scope } from '../../../domain/access/access.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import type { Position } from '../../../domain/shared/page.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, equals, inScope } from '../shared/conditions.ts';

export interface ShadowFilter {
  readonly job?: string | null;
  readonly experiment?: string | null;
  readonly since?: Instant | null;
}

export interface RuleCount {
  readonly rule: Rule | null;
  /** This includes the withdrawn decisions. */
  readonly count: number;
  readonly withdrawn: number;
}

/**
 * The decisions on one cohort of one job that shadow mode kept from taking effect. The counts by
 * action leave out those that were withdrawn.
 */
export interface ShadowCounts {
  readonly job: string;
  readonly cohort: string;
  readonly alerts: number;
  readonly freezes: number;
  readonly rollbacks: number;
  readonly withdrawn: number;
  readonly withdrawnRollbacks: number;
  readonly byRule: readonly RuleCount[];
  readonly firstRollbackWindow: Instant | null;
  readonly lastWindow: Instant;
}

const STORED_RULES = [...RULES, null];
const STANDING = 'withdrawn_at is null';

const RULE_COLUMNS = STORED_RULES.map((rule, index) => {
  const filter = `filter (where ${rule === null ? 'rule is null' : `rule = '${rule}'`})`;
  return `count(*) ${filter} as rule_${index}, count(withdrawn_at) ${filter} as withdrawn_${index}`;
}).join(', ');

const toRuleCounts = (row: Record<string, unknown>): RuleCount[] =>
  STORED_RULES.map((rule, index) => ({
    rule,
    count: Number(row[`rule_${index}`]),
    withdrawn: Number(row[`withdrawn_${index}`]),
  })).filter(({ count }) => count > 0);

export async function countShadowDecisions(
  db: Reader,
  filter: ShadowFilter & { readonly scope: Scope },
  limit: number,
  after: Position | null,
): Promise<ShadowCounts[]> {
  const [job, cohort = ''] = after?.name.split('/') ?? [];
  const [where, ...params] = allOf(
    ['not enforced'],
    inScope('job', filter.scope),
    equals('job', filter.job),
    equals('experiment', filter.experiment),
    filter.since != null && ['window_at >= ?', filter.since],
    after && ['(job, cohort) > (?, ?)', job, cohort],
  );
  const rows = await db.sql<{ job: string; cohort: string } & Record<string, unknown>>(
    `select job, cohort, max(window_at) as last_window,
       count(*) filter (where action = 'ALERT' and ${STANDING}) as alerts,
       count(*) filter (where action = 'FREEZE' and ${STANDING}) as freezes,
       count(*) filter (where action = 'ROLLBACK' and ${STANDING}) as rollbacks,
       count(withdrawn_at) as withdrawn,
       count(withdrawn_at) filter (where action = 'ROLLBACK') as withdrawn_rollbacks,
       min(window_at) filter (where action = 'ROLLBACK' and ${STANDING}) as first_rollback,
       ${RULE_COLUMNS}
     from decisions where ${where} group by job, cohort order by job, cohort limit ${limit}`,
    params,
  );
  return rows.map((row) => ({
    job: row.job,
    cohort: row.cohort,
    alerts: Number(row.alerts),
    freezes: Number(row.freezes),
    rollbacks: Number(row.rollbacks),
    withdrawn: Number(row.withdrawn),
    withdrawnRollbacks: Number(row.withdrawn_rollbacks),
    byRule: toRuleCounts(row),
    firstRollbackWindow: row.first_rollback === null ? null : Number(row.first_rollback),
    lastWindow: Number(row.last_window),
  }));
}
