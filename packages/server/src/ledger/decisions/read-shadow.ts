import { parseJobInScope } from '../../domain/access/access.ts';
import { optional, optionalName } from '../../domain/shared/limits.ts';
import { type Page, type PageRequest, readPage } from '../../domain/shared/page.ts';
import {
  type RuleCount,
  type ShadowFilter,
  type ShadowCounts,
  countShadowDecisions,
} from '../../store/queries/decisions/count-shadow-decisions.ts';
import type { CallerContext } from '../ledger.ts';

export type { RuleCount, ShadowCounts };

/** Counts the actions that shadow mode would have taken, by job and cohort. */
export function readShadowReport(
  { ledger, caller }: CallerContext,
  filter: ShadowFilter,
  page: PageRequest,
): Promise<Page<ShadowCounts>> {
  const parsed = {
    since: filter.since,
    job: optional(filter.job, (name) => parseJobInScope(caller, name)),
    experiment: optionalName('experiment', filter.experiment),
    scope: caller.jobs,
  };
  return readPage(
    page,
    ({ job, cohort }) => ({ name: `${job}/${cohort}` }),
    (limit, after) => countShadowDecisions(ledger.db, parsed, limit, after),
  );
}
