import { fetchAllPages, request } from '../api.ts';
import { clientCommand, type PrintOptions } from '../client-command.ts';
import { ShadowDocument, type ShadowQuery } from '../generated/graphql.ts';
import { parseTime } from '../input/time.ts';
import { pluralise } from '../output/numbers.ts';
import { print } from '../output/print.ts';
import { table } from '../output/table.ts';
import { formatUtc } from '../output/time.ts';

interface Options extends PrintOptions {
  job?: string;
  experiment?: string;
  since?: Date;
}

type Row = ShadowQuery['page']['edges'][number]['node'];

const formatWithdrawn = ({ withdrawn, withdrawnRollbacks }: Row): string =>
  `${withdrawn}${withdrawnRollbacks > 0 ? ` (${pluralise(withdrawnRollbacks, 'rollback')})` : ''}`;

const formatRuleCount = ({ rule, count, withdrawn }: Row['byRule'][number]): string =>
  `${rule ?? 'not recorded'} ${count}${withdrawn > 0 ? ` (${withdrawn} withdrawn)` : ''}`;

export const shadowCommand = clientCommand(
  'shadow',
  'Show what shadow mode would have done, by job and cohort.',
  'shadow --experiment loyalty --since 2027-06-01T00:00Z',
)
  .option('--job <name>', 'only this job')
  .option('--experiment <name>', 'only this experiment')
  .option('--since <time>', 'only windows from this one on', parseTime)
  .action(async ({ json, ...filter }: Options) => {
    const rows = await fetchAllPages((after) => request(ShadowDocument, { ...filter, after }));
    const lines = table(
      rows,
      {
        JOB: ({ job }) => job,
        COHORT: ({ cohort }) => cohort,
        ALERTS: ({ alerts }) => alerts,
        FREEZES: ({ freezes }) => freezes,
        ROLLBACKS: ({ rollbacks }) => rollbacks,
        WITHDRAWN: formatWithdrawn,
        'FIRST ROLLBACK': ({ firstRollbackWindow }) => formatUtc(firstRollbackWindow),
        'LAST BREACH': ({ lastWindow }) => formatUtc(lastWindow),
        RULES: ({ byRule }) => byRule.map(formatRuleCount).join(', '),
      },
      'No decision was made in shadow mode.',
    );
    print({ json }, rows, lines);
  });
