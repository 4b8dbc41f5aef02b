import { parseJobInScope } from '../../domain/access/access.ts';
import type { DecisionContext, Decision } from '../../domain/decisions/decision.ts';
import type { Attempt } from '../../domain/runs/attempt.ts';
import { parseRunId, type Run, runId } from '../../domain/runs/run.ts';
import {
  MAX_PAGE_SIZE,
  optional,
  optionalName,
  parseCount,
  parseNameList,
} from '../../domain/shared/limits.ts';
import { type Page, type PageRequest, readPage } from '../../domain/shared/page.ts';
import { notFound } from '../../domain/shared/refusal.ts';
import {
  type DecisionFilter,
  listDecisions,
} from '../../store/queries/decisions/list-decisions.ts';
import { listRuns, type RunFilter } from '../../store/queries/runs/list-runs.ts';
import { decisions, runs } from '../../store/tables/index.ts';
import { loadContextsWithPeers } from '../circumstances/decision-context.ts';
import type { CallerContext } from '../ledger.ts';
import { attemptsOf } from '../shared/evidence-of.ts';

export function readRun({ ledger, caller }: CallerContext, id: string): Promise<Run | undefined> {
  const key = parseRunId(id);
  parseJobInScope(caller, key.job);
  return ledger.db.get(runs, { id: runId(key) });
}

/**
 * A row that refers to a run is pruned no later than the run, but the caller may have read it just
 * before both were pruned.
 */
export async function runOf({ ledger }: CallerContext, id: string): Promise<Run> {
  const run = await ledger.db.get(runs, { id });
  if (!run) throw notFound(`${id} has just been pruned. Retry the request.`);
  return run;
}

export const readAttempts = ({ ledger }: CallerContext, run: Run): Promise<readonly Attempt[]> =>
  attemptsOf(ledger.db, run);

/** Most runs have none, and a long list is faster without a promise for each of those. */
export const readDecision = (
  { ledger }: CallerContext,
  run: Run,
): Promise<Decision | undefined> | undefined =>
  run.decided ? ledger.db.get(decisions, { runId: run.id }) : undefined;

export const readDecisionContexts = async (
  { ledger }: CallerContext,
  ofRuns: readonly Run[],
): Promise<DecisionContext[]> =>
  (await loadContextsWithPeers(ledger.db, ofRuns, ledger.now())).map(({ context }) => context);

const parseNames = (
  { caller }: CallerContext,
  { job, cohort }: RunFilter | DecisionFilter,
): Pick<RunFilter, 'job' | 'cohort'> => ({
  job: optional(job, (name) => parseJobInScope(caller, name)),
  cohort: optionalName('cohort', cohort),
});

/** Newest window first, unless asked otherwise. */
export function readRuns(
  context: CallerContext,
  filter: RunFilter,
  page: PageRequest & { readonly oldestFirst?: boolean | null },
): Promise<Page<Run>> {
  const { ledger, caller } = context;
  parseCount('The number of cohorts', filter.cohorts?.length ?? 0, 0, MAX_PAGE_SIZE);
  const parsed = {
    ...filter,
    ...parseNames(context, filter),
    experiment: optionalName('experiment', filter.experiment),
    cohorts: filter.cohorts ? parseNameList('cohorts', filter.cohorts) : undefined,
    scope: caller.jobs,
    now: ledger.now(),
    oldestFirst: page.oldestFirst ?? false,
  };
  return readPage(
    page,
    ({ window, id }) => ({ number: window, name: id }),
    (limit, after) => listRuns(ledger.db, parsed, limit, after),
  );
}

/** Newest first. */
export function readDecisions(
  context: CallerContext,
  filter: DecisionFilter,
  page: PageRequest,
): Promise<Page<Decision>> {
  const parsed = {
    ...filter,
    ...parseNames(context, filter),
    experiment: optionalName('experiment', filter.experiment),
    scope: context.caller.jobs,
  };
  return readPage(
    page,
    ({ seq }) => ({ number: seq }),
    (limit, after) => listDecisions(context.ledger.db, parsed, limit, after),
  );
}
