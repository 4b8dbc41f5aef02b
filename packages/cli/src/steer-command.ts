import type { Command } from 'commander';
import { change } from './api.ts';
import { clientCommand, type Reasoned, reasonOption } from './client-command.ts';
import type { ResumeDocument } from './generated/graphql.ts';
import { print } from './output/print.ts';

interface Order {
  name: string;
  description: string;
  example: string;
  document: typeof ResumeDocument;
}

/** A command that gives one cohort an order, and prints its gate afterwards. */
export const steerCommand = ({ name, description, example, document }: Order): Command =>
  clientCommand(name, description, example)
    .argument('<experiment>', "the experiment's name")
    .argument('<cohort>', "the cohort's name")
    .addOption(reasonOption())
    .action(async (experiment: string, cohort: string, options: Reasoned) => {
      const { gate } = await change(document, { experiment, cohort, reason: options.reason });
      print(options, gate, [`${experiment}/${cohort} is at ${gate.signal}. ${gate.reason}`]);
    });
