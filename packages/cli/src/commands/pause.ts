import { type Command, Option } from 'commander';
import { ask, change } from '../api.ts';
import { clientCommand, type Reasoned, reasonOption } from '../client-command.ts';
import { BeforePauseDocument, PauseJobsDocument } from '../generated/graphql.ts';
import { suspectingExpansion } from '../input/quoting.ts';
import { time } from '../input/time.ts';
import { duration } from '../input/values.ts';
import { pauseInWords } from '../output/pause.ts';
import { note, print } from '../output/print.ts';

interface Options extends Reasoned {
  from?: Date;
  until?: Date;
  for?: number;
}

export const pauseCommand = clientCommand(
  'pause',
  'Excuse the runs of some jobs, now or for a planned stretch. Their reports are still kept.',
  "pause backup --reason 'The disk is being replaced.'",
  "pause 'billing-*' --from 2027-06-01T22:00+02:00 --for 2h --reason 'Database upgrade.'",
)
  .argument('<jobs>', "a job's name, or a quoted pattern that ends in *")
  .addOption(reasonOption())
  .option('--from <time>', 'when it begins (default: now); needs --until or --for', time)
  .option('--until <time>', 'when it ends (default: at "runledger unpause")', time)
  .addOption(
    new Option('--for <duration>', 'how long it lasts').argParser(duration).conflicts('until'),
  )
  .action(async (jobs: string, options: Options, command: Command) => {
    const { from, for: length, reason } = options;
    if (from && !options.until && length === undefined)
      command.error('--from needs --until or --for');

    // The ledger's clock, because this machine's may be wrong.
    const { now, jobs: matching } = await ask(BeforePauseDocument, { pattern: jobs });
    const start = from?.getTime() ?? Date.parse(now);
    const until = length === undefined ? options.until : new Date(start + length);

    const input = { jobs, from, until, reason };
    const { pause } = await change(PauseJobsDocument, { input }).catch(suspectingExpansion(jobs));
    print(options, pause, [pauseInWords(pause)]);
    if (matching.edges.length === 0) note(`No job matches ${jobs} at present.`);
  });
