import { ask } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import { AdviceDocument, type AdviceQuery, type SpreadFragment } from '../generated/graphql.ts';
import {
  fromOption,
  lastOption,
  only,
  rangeOf,
  type Selection,
  toOption,
} from '../input/selection.ts';
import { durationText } from '../input/values.ts';
import { amount, counted, percent, span } from '../output/amounts.ts';
import { print } from '../output/print.ts';
import { type Cell, indented } from '../output/table.ts';

type Advice = AdviceQuery['advice'];
type Need = NonNullable<Advice['need']>;

interface Options extends Printing, Selection {
  revision?: string;
  grace?: string;
}

function trendInWords({ trend }: Need): string {
  if (!trend) return 'too few windows to say';
  const { changeMs, daysLeft } = trend;
  if (changeMs === 0) return 'steady';
  const change = `${span(Math.abs(changeMs))} ${changeMs < 0 ? 'less' : 'more'} in the newer half of the windows`;
  if (daysLeft === null) return change;
  const end = daysLeft < 1 ? 'less than a day' : counted(Math.round(daysLeft), 'day');
  return `${change}; at that rate none is left in ${end}`;
}

const needLines = (need: Need, { runs, windows, whatIf }: Advice): string[] =>
  indented([
    [
      'sample',
      `${counted(runs, 'run')} in ${counted(windows, 'window')}, of which ${amount(whatIf.unfinished)} never succeeded`,
    ],
    [
      'tail',
      `${percent(need.quantile, 7)} of successes came within ${span(need.tailMs)} of their window`,
    ],
    ['clock skew', span(need.clockSkewMs)],
    ['headroom', span(need.headroomMs)],
    ['trend', trendInWords(need)],
  ]);

const spreadRow = (name: string, spread: SpreadFragment | null): Cell[] => [
  name,
  ...(['medianMs', 'p95Ms', 'p99Ms', 'maxMs'] as const).map((key) => spread && span(spread[key])),
];

const spreadLines = ({ queueDelay, runTime, finishedAfter }: Advice): string[] =>
  indented([
    ['', 'MEDIAN', 'P95', 'P99', 'MAX'],
    spreadRow('queue delay', queueDelay),
    spreadRow('run time', runTime),
    spreadRow('window to success', finishedAfter),
  ]);

function whatIfLines({ whatIf }: Advice): string[] {
  const { grace, onTime, late, unfinished, breachesAvoided, rollbackDelayMs: delay } = whatIf;
  const breaches = `${amount(Math.abs(breachesAvoided))} ${breachesAvoided < 0 ? 'more' : 'fewer'}`;
  const shift = `${span(Math.abs(delay))} ${delay < 0 ? 'sooner' : 'later'}`;
  return [
    `With a grace of ${grace}, these runs would have had:`,
    ...indented([
      [
        'outcomes',
        `${amount(onTime)} on time, ${amount(late)} late, ${amount(unfinished)} unfinished`,
      ],
      ['breaches', breachesAvoided === 0 ? 'as many as now' : breaches],
      [
        'rollbacks',
        `${delay === 0 ? 'as soon as now' : shift}; at worst ${whatIf.worstTimeToRollback} after a cohort breaks`,
      ],
    ]),
  ];
}

async function advise(job: string, options: Options): Promise<void> {
  const { cohort, revision, grace } = options;
  const question = { job, cohort, revision, grace, ...(await rangeOf(options)) };
  const { advice } = await ask(AdviceDocument, question);
  const { verdict, summary, need, choices } = advice;
  print(options, { job, ...advice }, [
    summary,
    ...(need ? [...needLines(need, advice), '', ...spreadLines(advice)] : []),
    ...(grace || verdict === 'DOES_NOT_FIT' ? ['', ...whatIfLines(advice)] : []),
    ...(choices.length > 0 ? ['', 'The choices:', ...choices.map((each) => `  - ${each}`)] : []),
  ]);
}

export const adviseCommand = clientCommand(
  'advise',
  "Compare a job's grace with its slowest runs. It changes no setting.",
  'advise backup',
  'advise backup --grace 40m',
)
  .argument('<job>', "the job's name")
  .option('--grace <duration>', 'show what this grace would have made of past runs', durationText)
  .addOption(only('cohort'))
  .addOption(only('revision'))
  .addOption(fromOption())
  .addOption(toOption())
  .addOption(lastOption('30d'))
  .action(advise);
