import { type Command, Option } from 'commander';
import { mutate } from '../api.ts';
import { clientCommand, reasonOption, type ReasonOptions } from '../client-command.ts';
import { messageOf } from '../failure.ts';
import { ResolveDocument, type ResolveMutation } from '../generated/graphql.ts';
import { parseRunId } from '../input/run-id.ts';
import { parseTime } from '../input/time.ts';
import { collectCounts, parseWholeNumber } from '../input/values.ts';
import { isIncomplete } from '../output/attempts.ts';
import { print } from '../output/print.ts';

interface Options extends ReasonOptions {
  committed?: true;
  notCommitted?: true;
  finishedAt?: Date;
  count?: Record<string, number>;
  attempt?: number;
}

function formatOutcome(run: ResolveMutation['run']): string {
  const { id, state, health, fallbackState } = run;
  if (fallbackState)
    return `${id} is ${state} and ${health}, and its fallback is ${fallbackState}.`;
  if (state !== 'FAILED') return `${id} is ${state} and ${health}.`;
  return isIncomplete(run)
    ? `${id} is FAILED, because its counts are too low. Its work committed, so guarded work repeats it only if it is idempotent.`
    : `${id} is FAILED and may be started again.`;
}

/** The ledger's refusals name the API's field, but the user typed an option. */
function rethrowWithOptionName(error: unknown): never {
  throw new Error(messageOf(error).replace(/^finishedAt\b/, '--finished-at'), { cause: error });
}

export const resolveCommand = clientCommand(
  'resolve',
  'Settle an UNCERTAIN or INCOMPLETE run, once you know whether its work committed.',
  "resolve backup/default/2027-06-01T02:00:00Z --committed --reason 'The archive is whole.'",
)
  .argument('<run-id>', 'job/cohort/window, as "runledger incidents <id>" shows it', parseRunId)
  .option('--committed', 'the work took effect, so the run has succeeded')
  .addOption(
    new Option('--not-committed', 'it did not, so the run may be started again').conflicts([
      'committed',
      'finishedAt',
      'count',
    ]),
  )
  .addOption(reasonOption('how you know'))
  .option('--finished-at <time>', 'when it committed (default: now, which may be late)', parseTime)
  .option('--count <name=n>', 'a count that you found; may be repeated', collectCounts)
  .option(
    '--attempt <number>',
    'the attempt you checked; refused if a newer one exists',
    parseWholeNumber,
  )
  .action(async (id: string, options: Options, command: Command) => {
    const { committed = false, notCommitted, reason, finishedAt, count, attempt } = options;
    if (!committed && !notCommitted) command.error('give --committed or --not-committed');

    const input = { id, committed, reason, finishedAt, counts: count, attempt };
    const { run } = await mutate(ResolveDocument, { input }).catch(rethrowWithOptionName);
    print(options, run, [formatOutcome(run)]);
  });
