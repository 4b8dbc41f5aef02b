import { allPages, ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import {
  type FiguresFragment,
  type PartsFragment,
  SloByCohortDocument,
  SloByRevisionDocument,
  SloDocument,
} from '../generated/graphql.ts';
import {
  fromOption,
  lastOption,
  only,
  rangeOf,
  type Selection,
  toOption,
} from '../input/selection.ts';
import { share } from '../input/share.ts';
import { oneOf } from '../input/values.ts';
import { amount, counted, percent } from '../output/amounts.ts';
import { print } from '../output/print.ts';
import { indented, table } from '../output/table.ts';
import { inUtc } from '../output/time.ts';

const BREAKDOWNS = { cohort: SloByCohortDocument, revision: SloByRevisionDocument };

interface Options extends Printing, Selection {
  revision?: string;
  target?: number;
  by?: keyof typeof BREAKDOWNS;
}

function headline(
  { ratio, onTime, expected, missed, budget }: FiguresFragment,
  target: number,
): string {
  if (ratio === null) return 'No run was expected, so there is no ratio.';
  const standing = missed <= budget ? 'meets' : 'misses';
  return `${percent(ratio)} on time (${amount(onTime)} of ${amount(expected)}), which ${standing} the target of ${percent(target, 7)}.`;
}

const budgetInWords = (left: number): string =>
  left < 0 ? `overspent by ${percent(-left, 1)}` : `${percent(left, 1)} left`;

function details(figures: FiguresFragment): string[] {
  const { budgetRemaining: left, burnRate, ratioOutsideOutages: outside } = figures;
  const { missed, late, overdue, inGaps, inOutages, excusedAfterDecision: decided } = figures;
  const apart = inOutages + inGaps;
  return indented([
    [
      'missed',
      `${amount(missed)}: ${amount(late)} late, ${amount(overdue)} overdue, ${amount(inGaps)} in gaps`,
    ],
    [
      'in outages',
      amount(apart) +
        (apart > 0 && outside !== null
          ? ` of those; ${percent(outside)} on time without them`
          : ''),
    ],
    [
      'budget',
      left === null ? null : `${counted(figures.budget, 'miss', 'misses')}, ${budgetInWords(left)}`,
    ],
    ['burn rate', burnRate === null ? null : amount(burnRate)],
    ['pending', `${amount(figures.pending)}, not counted`],
    [
      'excused',
      `${amount(figures.excused)}, not counted${decided > 0 ? `; ${amount(decided)} after a decision` : ''}`,
    ],
    ['retries', `${amount(figures.retries)}, in ${counted(figures.retried, 'run')}`],
  ]);
}

const partTable = (parts: PartsFragment['edges'][number]['node'][], by: string): string[] =>
  table(
    parts,
    {
      [by.toUpperCase()]: ({ name }) => name,
      'ON TIME': ({ ratio }) => (ratio === null ? null : percent(ratio)),
      EXPECTED: ({ expected }) => amount(expected),
      MISSED: ({ missed }) => amount(missed),
      'IN OUTAGES': ({ inOutages, inGaps }) => amount(inOutages + inGaps),
      EXCUSED: ({ excused }) => amount(excused),
      BUDGET: ({ budgetRemaining: left }) => (left === null ? null : budgetInWords(left)),
    },
    `No ${by} has a run in this range.`,
  );

async function show(job: string, options: Options): Promise<void> {
  const { cohort, revision, target, by } = options;
  const question = { job, cohort, revision, target, ...(await rangeOf(options)) };
  const { total, ...range } = (await ask(SloDocument, question)).slo;
  const parts =
    by &&
    (await allPages(
      async (after) => (await ask(BREAKDOWNS[by], { ...question, ...range, after })).slo,
    ));

  const subject = [job, cohort && `cohort ${cohort}`, revision && `revision ${revision}`];
  print(options, { job, cohort, revision, ...range, ...total, by, parts }, [
    `${subject.filter(Boolean).join(', ')}, from ${inUtc(range.from)} to ${inUtc(range.to)}`,
    headline(total, range.target),
    ...details(total),
    ...(parts ? ['', ...partTable(parts, by)] : []),
  ]);
}

export const sloCommand = clientCommand(
  'slo',
  "Show the share of a job's expected runs that were on time, and its error budget.",
  'slo backup',
  'slo loyalty-points --last 7d --target 99.9% --by cohort',
)
  .argument('<job>', "the job's name")
  .addOption(only('cohort'))
  .addOption(only('revision'))
  .addOption(fromOption())
  .addOption(toOption())
  .addOption(lastOption('30d'))
  .option('--target <share>', "as in 0.999 or 99.9% (default: the job's)", share)
  .option(
    '--by <part>',
    'also by cohort or revision, most misses first',
    oneOf(['cohort', 'revision']),
  )
  .action(show);
