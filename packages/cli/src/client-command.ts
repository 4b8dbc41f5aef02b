import { Command, Option } from 'commander';

export interface Printing {
  json?: true;
}

export interface Reasoned extends Printing {
  reason: string;
}

export const examples = (...calls: string[]): string =>
  `\nExample:\n${calls.map((call) => `  runledger ${call}`).join('\n')}`;

/** A command that speaks to the ledger's API and prints the answer. */
export const clientCommand = (name: string, description: string, ...calls: string[]): Command =>
  new Command(name)
    .description(description)
    .option('--json', 'print the answer as JSON')
    .addHelpText('after', examples(...calls));

export const reasonOption = (description = 'why, for the audit trail'): Option =>
  new Option('--reason <text>', `${description} (required)`).makeOptionMandatory();
