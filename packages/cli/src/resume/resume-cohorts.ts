import { mutate } from '../api.ts';
import type { ReasonOptions } from '../client-command.ts';
import { ResumeCohortsDocument, type ResumeCohortsInput } from '../generated/graphql.ts';
import { print } from '../output/print.ts';
import { waitForTargets } from '../pending-targets.ts';
import { type CohortSelector, readSelection, type SelectedHolds } from './read-selection.ts';
import { dryRunLines, resumeLines } from './resume-lines.ts';

export interface ResumeOptions extends ReasonOptions {
  all?: true;
  incident?: string;
  trial?: true;
  asOf?: string;
  dryRun?: true;
}

/** A removed cohort is resumed only by name, and can have no trial. */
function cohortsToChange(
  { holds, removed }: SelectedHolds,
  { cohorts }: CohortSelector,
  trial: boolean,
): string[] {
  const held = holds.filter((hold) => !(trial && hold.trial)).map(({ cohort }) => cohort);
  if (cohorts && trial && removed[0] !== undefined) {
    throw new Error(`"${removed[0]}" cannot pass a trial, because no job has it any more.`);
  }
  return [...new Set([...held, ...(cohorts ? removed : [])])].sort();
}

async function send(input: ResumeCohortsInput): Promise<string[]> {
  const { LedgerRefusedError } = await import('@runledger/sdk');
  try {
    return (await mutate(ResumeCohortsDocument, { input })).result.cohorts;
  } catch (error) {
    if (!(error instanceof LedgerRefusedError) || error.code !== 'CONFLICT') throw error;
    throw new Error(`${error.message} To see the present holds, use --dry-run without --as-of.`, {
      cause: error,
    });
  }
}

/** The ledger refuses if a cohort gains a hold after it was read here, so no hold ends unseen. */
export async function resumeCohorts(
  selector: CohortSelector,
  options: ResumeOptions,
): Promise<void> {
  const { experiment, cohorts, incident } = selector;
  const { all, reason, trial = false, dryRun = false } = options;
  const selected = await readSelection(selector);
  const asOf = options.asOf ?? selected.asOf;
  const input = {
    experiment,
    cohorts: cohorts && [...cohorts],
    incident,
    all,
    trial,
    asOf,
    reason,
  };
  const changed = dryRun ? cohortsToChange(selected, selector, trial) : await send(input);

  const isResumed = !dryRun && !trial && changed.length > 0;
  const pendingTargets = isResumed ? await waitForTargets(experiment, 'resume') : [];

  const outcome = { ...selected, selector, trial, changed, pendingTargets };
  print(
    options,
    { experiment, trial, dryRun, asOf, count: changed.length, cohorts: changed, pendingTargets },
    dryRun ? dryRunLines(outcome) : resumeLines(outcome),
  );
}
