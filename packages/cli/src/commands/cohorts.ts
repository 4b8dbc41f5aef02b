import { Command } from 'commander';
import { mutate, request } from '../api.ts';
import { clientCommand, formatExamples, type PrintOptions } from '../client-command.ts';
import {
  AddCohortsDocument,
  type ChangedCohortsFragment,
  CohortsOfJobDocument,
  RemoveCohortsDocument,
} from '../generated/graphql.ts';
import type { CohortNames } from '../input/cohort-names.ts';
import { collectNames } from '../input/values.ts';
import { formatNames } from '../output/names.ts';
import { print, printNote } from '../output/print.ts';

interface Options extends PrintOptions {
  file?: string[];
  reason?: string;
}

const changeCommand = (...help: Parameters<typeof clientCommand>): Command =>
  clientCommand(...help)
    .argument('<job>', "the job's name")
    .argument(
      '[cohorts...]',
      'their names, separated by spaces or commas; - is standard input',
      collectNames,
    )
    .option(
      '--file <path>',
      'also read names from this file, one on each line; repeatable',
      (path: string, previous?: string[]) => [...(previous ?? []), path],
    )
    .option('--reason <text>', 'the reason, recorded in the audit trail');

async function readNames(
  given: string[],
  { file = [] }: Options,
  command: Command,
): Promise<CohortNames> {
  if (given.length + file.length === 0) command.error('name at least one cohort, or give --file');
  const { readCohortNames } = await import('../input/cohort-names.ts');
  return readCohortNames(given, file);
}

/** Prints what changed, and returns the names that changed nothing. */
function printChange(
  options: Options,
  verb: string,
  { name, version, cohortCount, changedCohorts }: ChangedCohortsFragment,
  names: readonly string[],
): string[] {
  const changed = changedCohorts ?? [];
  const summary = changed.length > 0 ? `${verb} ${formatNames(changed)}.` : 'Nothing changed.';
  print(options, { job: name, version, cohortCount, changed }, [
    `${summary} ${name} has ${cohortCount} ${cohortCount === 1 ? 'cohort' : 'cohorts'}.`,
  ]);
  const ignored = new Set(names.map((cohort) => cohort.normalize()));
  for (const cohort of changed) ignored.delete(cohort);
  return [...ignored];
}

const addCommand = changeCommand(
  'add',
  'Add cohorts to a job. They owe a run from its next window on.',
  'cohorts add rent-reminder acme globex',
  'cohorts add rent-reminder --file tenants.txt',
).action(async (name: string, given: string[], options: Options, command: Command) => {
  const { cohorts, rethrowWithLine } = await readNames(given, options, command);
  const variables = { job: name, cohorts, reason: options.reason };
  const { job } = await mutate(AddCohortsDocument, variables).catch(rethrowWithLine);
  const ignored = printChange(options, 'Added', job, cohorts);
  if (ignored.length > 0) printNote(`${job.name} already had ${formatNames(ignored)}.`);
  if (job.hasDefault && job.cohortCount > 1 && job.cohortCount - 1 === job.changedCohorts?.length) {
    printNote(
      `${job.name} still expects the cohort "default", and every report must now name its cohort. ` +
        `If no worker runs it: runledger cohorts remove ${job.name} default`,
    );
  }
});

const removeCommand = changeCommand(
  'remove',
  'Remove cohorts from a job. One that is failing or held needs an ADMIN key and a reason.',
  "cohorts remove rent-reminder acme --reason 'Contract ended.'",
).action(async (name: string, given: string[], options: Options, command: Command) => {
  const { cohorts, rethrowWithLine } = await readNames(given, options, command);
  const variables = { job: name, cohorts, reason: options.reason };
  const { job } = await mutate(RemoveCohortsDocument, variables).catch(rethrowWithLine);
  const ignored = printChange(options, 'Removed', job, cohorts);
  if (ignored.length > 0) printNote(`${job.name} did not have ${formatNames(ignored)}.`);
  if (job.inline && job.changedCohorts?.length) {
    printNote(
      `${job.name} is defined inline, so a worker that still lists a cohort adds it again.`,
    );
  }
});

const listCommand = clientCommand(
  'list',
  "Print a job's cohorts, one on each line.",
  'cohorts list rent-reminder',
)
  .argument('<job>', "the job's name")
  .action(async (name: string, options: PrintOptions) => {
    const { job } = await request(CohortsOfJobDocument, { name });
    if (!job) throw new Error(`There is no job "${name}".`);
    print(options, job.cohorts, job.cohorts);
    if (job.removedAt) printNote(`${name} was removed, so these cohorts owe no runs.`);
  });

export const cohortsCommand = new Command('cohorts')
  .description("Add, remove and list a job's cohorts.")
  .addHelpText('after', formatExamples('cohorts add rent-reminder acme'))
  .addCommand(addCommand)
  .addCommand(removeCommand)
  .addCommand(listCommand);
