import { allPages, ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { ShadowDocument } from '../generated/graphql.ts';
import { time } from '../input/time.ts';
import { print } from '../output/print.ts';
import { table } from '../output/table.ts';
import { inUtc } from '../output/time.ts';

interface Options extends Printing {
  job?: string;
  experiment?: string;
  since?: Date;
}

export const shadowCommand = clientCommand(
  'shadow',
  'Show what shadow mode would have done, by job and cohort.',
  'shadow --experiment loyalty --since 2027-06-01T00:00Z',
)
  .option('--job <name>', 'only this job')
  .option('--experiment <name>', 'only this experiment')
  .option('--since <time>', 'only windows from this one on', time)
  .action(async ({ json, ...filter }: Options) => {
    const tallies = await allPages((after) => ask(ShadowDocument, { ...filter, after }));
    const lines = table(
      tallies,
      {
        JOB: ({ job }) => job,
        COHORT: ({ cohort }) => cohort,
        ALERTS: ({ alerts }) => alerts,
        FREEZES: ({ freezes }) => freezes,
        ROLLBACKS: ({ rollbacks }) => rollbacks,
        'FIRST ROLLBACK': ({ firstRollbackWindow }) => inUtc(firstRollbackWindow),
        'LAST BREACH': ({ lastWindow }) => inUtc(lastWindow),
      },
      'No decision was made in shadow mode.',
    );
    print({ json }, tallies, lines);
  });
