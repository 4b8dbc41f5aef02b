import type { Action } from '@runledger/rules';
import type { Scope } from '../../../domain/access/access.ts';
import type { Decision } from '../../../domain/decisions/decision.ts';
import type { Position } from '../../../domain/shared/page.ts';
import { decisions } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { allOf, equals, inScope, oneOf, select } from '../shared/conditions.ts';

export interface DecisionFilter {
  readonly job?: string | null;
  readonly cohort?: string | null;
  readonly experiment?: string | null;
  readonly action?: readonly Action[] | null;
  readonly enforced?: boolean | null;
}

export const listDecisions = (
  db: Reader,
  filter: DecisionFilter & { readonly scope: Scope },
  limit: number,
  after: Position | null,
): Promise<Decision[]> =>
  select(
    db,
    decisions,
    allOf(
      inScope('job', filter.scope),
      equals('job', filter.job),
      equals('cohort', filter.cohort),
      equals('experiment', filter.experiment),
      equals('enforced', filter.enforced),
      oneOf('action', filter.action),
      after && ['seq < ?', after.number],
    ),
    'seq desc',
    limit,
  );
