import { jobInScope } from '../domain/access.ts';
import { optional, optionalName } from '../domain/limits.ts';
import { type Page, type PageRequest, readPage } from '../domain/page.ts';
import { type ShadowFilter, type ShadowTally, tallyShadow } from '../store/queries/tally-shadow.ts';
import type { Call } from './ledger.ts';

export type { ShadowTally };

/** What shadow mode would have done, by job and cohort. */
export function readShadowReport(
  { ledger, caller }: Call,
  filter: ShadowFilter,
  page: PageRequest,
): Promise<Page<ShadowTally>> {
  const parsed = {
    since: filter.since,
    job: optional(filter.job, (name) => jobInScope(caller, name)),
    experiment: optionalName('experiment', filter.experiment),
    scope: caller.jobs,
  };
  return readPage(
    page,
    ({ job, cohort }) => ({ name: `${job}/${cohort}` }),
    (limit, after) => tallyShadow(ledger.db, parsed, limit, after),
  );
}
