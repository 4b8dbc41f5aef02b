import type { JobVersion } from '../../domain/jobs/job.ts';
import { didYouMean } from '../../domain/shared/did-you-mean.ts';
import { Refusal, notFound } from '../../domain/shared/refusal.ts';
import { listNames } from '../../store/queries/jobs/list-jobs.ts';
import type { CallerContext } from '../ledger.ts';
import { cohortsOf } from './job-cohorts.ts';

const MAX_CANDIDATES = 10_000;
/** A search takes milliseconds, and one batch may hold a thousand unknown names. */
const MAX_SEARCHES_PER_REQUEST = 10;
const searchCounts = new WeakMap<CallerContext, number>();

/** A NOT_FOUND refusal to which `withNameSuggestions` can add a similar name. */
export class UnknownName extends Refusal {
  constructor(
    readonly kind: 'job' | 'experiment' | { readonly cohortOf: JobVersion },
    readonly given: string,
  ) {
    super(
      'NOT_FOUND',
      typeof kind === 'string'
        ? `There is no ${kind} "${given}".`
        : `The job "${kind.cohortOf.job}" has no cohort "${given}".`,
    );
  }
}

async function listCandidates(
  { ledger, caller }: CallerContext,
  { kind }: UnknownName,
): Promise<readonly string[]> {
  if (typeof kind !== 'string') return cohortsOf(ledger.db, kind.cohortOf);
  return listNames(ledger.db, kind === 'job' ? 'name' : 'experiment', caller.jobs, MAX_CANDIDATES);
}

/**
 * Adds a "did you mean" hint to an `UnknownName`. The search runs here, outside the transaction, so
 * that it delays no writes.
 */
export async function withNameSuggestions<Result>(
  context: CallerContext,
  outcome: Promise<Result>,
): Promise<Result> {
  try {
    return await outcome;
  } catch (error) {
    const searchCount = searchCounts.get(context) ?? 0;
    if (!(error instanceof UnknownName) || searchCount === MAX_SEARCHES_PER_REQUEST) throw error;
    searchCounts.set(context, searchCount + 1);
    throw notFound(error.message + didYouMean(error.given, await listCandidates(context, error)));
  }
}
