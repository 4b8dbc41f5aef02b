import { ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import {
  type Health,
  type RunRowFragment,
  RunsDocument,
  type RunsQuery,
  type RunState,
} from '../generated/graphql.ts';
import {
  checkSelection,
  fromOption,
  lastOption,
  only,
  rangeOf,
  type Selection,
  toOption,
} from '../input/selection.ts';
import { asTyped, positiveNumber, someOf } from '../input/values.ts';
import { counted } from '../output/amounts.ts';
import { note, print } from '../output/print.ts';
import { runTable } from '../output/runs.ts';

const HEALTHS = ['PENDING', 'ON_TIME', 'LATE', 'OVERDUE', 'EXCUSED'] as const;
const STATES = ['SCHEDULED', 'RUNNING', 'SUCCEEDED', 'FAILED', 'UNCERTAIN', 'SKIPPED'] as const;
const PAGE = 1000;

interface Options extends Printing, Selection {
  health?: Health[];
  state?: RunState[];
  oldestFirst?: true;
  limit: number;
  after?: string;
}

async function list(options: Options): Promise<void> {
  const { job, cohort, health, state, oldestFirst, limit } = options;
  await checkSelection(options);
  const filter = { job, cohort, health, state, ...(await rangeOf(options)) };

  const runs: RunRowFragment[] = [];
  let after: string | null | undefined = options.after;
  do {
    const first = Math.min(PAGE, limit - runs.length);
    const { page }: RunsQuery = await ask(RunsDocument, { filter, oldestFirst, first, after });
    runs.push(...page.edges.map(({ node }) => node));
    after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after && runs.length < limit);

  print(options, runs, runTable(runs, 'There is no such run.'));
  if (after) {
    note(`Stopped at ${counted(limit, 'run')}. For more, raise --limit or add --after ${after}`);
  }
}

export const runsCommand = clientCommand(
  'runs',
  'List runs, newest window first.',
  'runs --job backup',
  'runs --health late,overdue --last 24h',
)
  .addOption(only('job'))
  .addOption(only('cohort'))
  .option('--health <words>', `any of ${HEALTHS.map(asTyped).join(', ')}`, someOf(HEALTHS))
  .option('--state <words>', `any of ${STATES.map(asTyped).join(', ')}`, someOf(STATES))
  .addOption(fromOption())
  .addOption(toOption())
  .addOption(lastOption('all'))
  .option('--oldest-first', 'the reverse order')
  .option('--limit <number>', 'at most so many', positiveNumber, 50)
  .option('--after <cursor>', 'go on where a list stopped')
  .action(list);
