import { fetchAllPages, request } from '../api.ts';
import { clientCommand, type PrintOptions } from '../client-command.ts';
import {
  type FiguresFragment,
  type PartsFragment,
  SloByCohortDocument,
  SloByRevisionDocument,
  SloDocument,
} from '../generated/graphql.ts';
import {
  filterOption,
  fromOption,
  lastOption,
  resolveRange,
  type Selection,
  toOption,
} from '../input/selection.ts';
import { parseShare } from '../input/share.ts';
import { oneOf } from '../input/values.ts';
import { formatNumber, formatPercent, pluralise } from '../output/numbers.ts';
import { print } from '../output/print.ts';
import { alignAndIndent, table } from '../output/table.ts';
import { formatUtc } from '../output/time.ts';

const BREAKDOWNS = { cohort: SloByCohortDocument, revision: SloByRevisionDocument };

interface Options extends PrintOptions, Selection {
  revision?: string;
  target?: number;
  by?: keyof typeof BREAKDOWNS;
}

function formatHeadline(
  { ratio, onTime, expected, missed, budget }: FiguresFragment,
  target: number,
): string {
  if (ratio === null) return 'No run was expected, so there is no ratio.';
  const verb = missed <= budget ? 'meets' : 'misses';
  return `${formatPercent(ratio)} on time (${formatNumber(onTime)} of ${formatNumber(expected)}), which ${verb} the target of ${formatPercent(target, 7)}.`;
}

/** The ratio leaves these runs out, so without this line a stopped job would look healthy. */
function haltedLines({ halted, expected }: FiguresFragment): string[] {
  if (halted === 0) return [];
  const share = formatPercent(halted / (halted + expected), 1);
  return [
    `A rollback halted ${pluralise(halted, 'run')} (${share} of the expected and halted runs), which the ratio leaves out.`,
  ];
}

const formatBudget = (left: number): string =>
  left < 0 ? `overspent by ${formatPercent(-left, 1)}` : `${formatPercent(left, 1)} left`;

function detailLines(figures: FiguresFragment): string[] {
  const { budgetRemaining: left, burnRate, ratioOutsideOutages: outside } = figures;
  const { missed, late, overdue, inGaps, inOutages, excusedAfterDecision: decided } = figures;
  const outageMisses = inOutages + inGaps;
  return alignAndIndent([
    [
      'missed',
      `${formatNumber(missed)}: ${formatNumber(late)} late, ${formatNumber(overdue)} overdue, ${formatNumber(inGaps)} in gaps`,
    ],
    [
      'in outages',
      formatNumber(outageMisses) +
        (outageMisses > 0 && outside !== null
          ? ` of those; ${formatPercent(outside)} on time without them`
          : ''),
    ],
    [
      'budget',
      left === null
        ? null
        : `${pluralise(figures.budget, 'miss', 'misses')}, ${formatBudget(left)}`,
    ],
    ['burn rate', burnRate === null ? null : formatNumber(burnRate)],
    ['pending', `${formatNumber(figures.pending)}, not counted`],
    [
      'excused',
      `${formatNumber(figures.excused)}, not counted${figures.halted > 0 ? `; ${formatNumber(figures.halted)} halted` : ''}${decided > 0 ? `; ${formatNumber(decided)} after a decision` : ''}`,
    ],
    ['retries', `${formatNumber(figures.retries)}, in ${pluralise(figures.retried, 'run')}`],
  ]);
}

const breakdownTable = (parts: PartsFragment['edges'][number]['node'][], by: string): string[] =>
  table(
    parts,
    {
      [by.toUpperCase()]: ({ name }) => name,
      'ON TIME': ({ ratio }) => (ratio === null ? null : formatPercent(ratio)),
      HALTED: ({ halted }) => formatNumber(halted),
      EXPECTED: ({ expected }) => formatNumber(expected),
      MISSED: ({ missed }) => formatNumber(missed),
      'IN OUTAGES': ({ inOutages, inGaps }) => formatNumber(inOutages + inGaps),
      EXCUSED: ({ excused }) => formatNumber(excused),
      BUDGET: ({ budgetRemaining: left }) => (left === null ? null : formatBudget(left)),
    },
    `No ${by} has a run in this range.`,
  );

async function show(job: string, options: Options): Promise<void> {
  const { cohort, revision, target, by } = options;
  const variables = { job, cohort, revision, target, ...(await resolveRange(options)) };
  const { total, ...range } = (await request(SloDocument, variables)).slo;
  const parts =
    by &&
    (await fetchAllPages(
      async (after) => (await request(BREAKDOWNS[by], { ...variables, ...range, after })).slo,
    ));

  const subject = [job, cohort && `cohort ${cohort}`, revision && `revision ${revision}`];
  print(options, { job, cohort, revision, ...range, ...total, by, parts }, [
    `${subject.filter(Boolean).join(', ')}, from ${formatUtc(range.from)} to ${formatUtc(range.to)}`,
    formatHeadline(total, range.target),
    ...haltedLines(total),
    ...detailLines(total),
    ...(parts ? ['', ...breakdownTable(parts, by)] : []),
  ]);
}

export const sloCommand = clientCommand(
  'slo',
  "Show the share of a job's expected runs that were on time, and its error budget.",
  'slo backup',
  'slo loyalty-points --last 7d --target 99.9% --by cohort',
)
  .argument('<job>', "the job's name")
  .addOption(filterOption('cohort'))
  .addOption(filterOption('revision'))
  .addOption(fromOption())
  .addOption(toOption())
  .addOption(lastOption('30d'))
  .option('--target <share>', "as in 0.999 or 99.9% (default: the job's)", parseShare)
  .option(
    '--by <part>',
    'also by cohort or revision, most misses first',
    oneOf(['cohort', 'revision']),
  )
  .action(show);
