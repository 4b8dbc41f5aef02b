import type { Command } from 'commander';
import { mutate } from './api.ts';
import { clientCommand, reasonOption, type ReasonOptions } from './client-command.ts';
import type { ResumeDocument } from './generated/graphql.ts';
import { print } from './output/print.ts';
import { pendingTargetLines, type TargetChange, waitForTargets } from './pending-targets.ts';

interface CohortCommandConfig {
  name: string;
  description: string;
  example: string;
  document: typeof ResumeDocument;
  /** What the targets must apply. A freeze changes nothing in them. */
  change?: TargetChange;
}

/** Freezes, rolls back or resumes one cohort, and then prints its gate. */
export async function changeCohort(
  { document, change }: Pick<CohortCommandConfig, 'document' | 'change'>,
  experiment: string,
  cohort: string,
  options: ReasonOptions,
): Promise<void> {
  const { gate } = await mutate(document, { experiment, cohort, reason: options.reason });
  const pendingTargets = change ? await waitForTargets(experiment, change) : [];
  print(options, { ...gate, pendingTargets }, [
    `${experiment}/${cohort} is at ${gate.signal}. ${gate.reason}`,
    ...(change ? pendingTargetLines(pendingTargets, change) : []),
  ]);
}

export const cohortCommand = ({
  name,
  description,
  example,
  ...action
}: CohortCommandConfig): Command =>
  clientCommand(name, description, example)
    .argument('<experiment>', "the experiment's name")
    .argument('<cohort>', "the cohort's name")
    .addOption(reasonOption())
    .action((experiment: string, cohort: string, options: ReasonOptions) =>
      changeCohort(action, experiment, cohort, options),
    );
