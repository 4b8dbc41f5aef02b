import { parseJobInScope, requireRole } from '../../domain/access/access.ts';
import type { Job } from '../../domain/jobs/job.ts';
import { changedCohorts, parseCohortNames } from '../../domain/jobs/membership.ts';
import { optional, parseReason } from '../../domain/shared/limits.ts';
import { jobs } from '../../store/tables/index.ts';
import type { CallerContext } from '../ledger.ts';
import { requireJob, requireNotRemoved } from '../shared/find-job.ts';
import { withNameSuggestions } from '../shared/suggest-names.ts';
import { adding, type CohortEdit, removing } from './cohort-edits.ts';
import { applyDefinitions, checkDefinition, prepareDefinition } from './define-job.ts';

interface CohortsInput {
  readonly job: string;
  readonly cohorts: readonly string[];
  readonly reason?: string | null;
}

export interface ChangedJob extends Job {
  readonly changedCohorts: readonly string[];
}

function changeCohorts(
  context: CallerContext,
  input: CohortsInput,
  editCohorts: CohortEdit,
  type: 'COHORT_ADDED' | 'COHORT_REMOVED',
): Promise<ChangedJob> {
  const { ledger, caller } = context;
  requireRole(caller, 'WORKER');
  const name = parseJobInScope(caller, input.job);
  const changes = { cohorts: [...new Set(parseCohortNames(input.cohorts))] };
  const reason = optional(input.reason, parseReason);

  const changed = ledger.write(async (tx) => {
    const job = await requireJob(tx, name);
    requireNotRemoved(job);
    const pending = await prepareDefinition(tx, caller, { name, changes, editCohorts, reason });
    const cohorts = changedCohorts(pending.membershipChange);
    if (cohorts.length === 0) return { ...job, changedCohorts: cohorts };

    await checkDefinition(tx, caller, pending, job.inline);
    await applyDefinitions(tx, [pending], { inline: job.inline, listed: false });
    for (const cohort of cohorts) {
      tx.emit({ type, job: name, experiment: job.experiment, cohort, actor: caller.name });
    }
    return { ...(await tx.require(jobs, { name })), changedCohorts: cohorts };
  });
  return withNameSuggestions(context, changed);
}

export const addCohorts = (context: CallerContext, input: CohortsInput): Promise<ChangedJob> =>
  changeCohorts(context, input, adding, 'COHORT_ADDED');

export const removeCohorts = (context: CallerContext, input: CohortsInput): Promise<ChangedJob> =>
  changeCohorts(context, input, removing, 'COHORT_REMOVED');
