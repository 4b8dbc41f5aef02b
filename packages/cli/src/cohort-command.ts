import type { Command } from 'commander';
import { mutate } from './api.ts';
import { clientCommand, reasonOption, type ReasonOptions } from './client-command.ts';
import type { ResumeDocument } from './generated/graphql.ts';
import { print } from './output/print.ts';

interface CohortCommandConfig {
  name: string;
  description: string;
  example: string;
  document: typeof ResumeDocument;
}

/** Freezes, rolls back or resumes one cohort, and then prints its gate. */
export async function changeCohort(
  document: typeof ResumeDocument,
  experiment: string,
  cohort: string,
  options: ReasonOptions,
): Promise<void> {
  const { gate } = await mutate(document, { experiment, cohort, reason: options.reason });
  print(options, gate, [`${experiment}/${cohort} is at ${gate.signal}. ${gate.reason}`]);
}

export const cohortCommand = ({
  name,
  description,
  example,
  document,
}: CohortCommandConfig): Command =>
  clientCommand(name, description, example)
    .argument('<experiment>', "the experiment's name")
    .argument('<cohort>', "the cohort's name")
    .addOption(reasonOption())
    .action((experiment: string, cohort: string, options: ReasonOptions) =>
      changeCohort(document, experiment, cohort, options),
    );
