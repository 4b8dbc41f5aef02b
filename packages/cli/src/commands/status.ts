import { Option } from 'commander';
import { ask, type Page } from '../api.ts';
import { clientCommand, type Printing } from '../client-command.ts';
import {
  AttentionDocument,
  type AttentionQuery,
  ChannelsDocument,
  type ChannelsQuery,
} from '../generated/graphql.ts';
import { rangeOf } from '../input/selection.ts';
import { duration } from '../input/values.ts';
import { counted, span } from '../output/amounts.ts';
import { deliveryTable } from '../output/deliveries.ts';
import { incidentTable } from '../output/incidents.ts';
import { print } from '../output/print.ts';
import { runTable } from '../output/runs.ts';
import { table } from '../output/table.ts';
import { inUtc } from '../output/time.ts';
import { checkInWords, NO_CHANNEL } from '../output/watchdog.ts';

const NEWEST = 10;

interface Options extends Printing {
  last: number;
}

type Hold = AttentionQuery['holds']['edges'][number]['node'];

const nodesOf = <Node>({ edges }: Page<Node>): Node[] => edges.map(({ node }) => node);

const holdTable = (holds: Hold[], none: string): string[] =>
  table(
    holds,
    {
      EXPERIMENT: ({ experiment }) => experiment,
      COHORT: ({ cohort }) => cohort,
      SIGNAL: ({ signal }) => signal,
      SINCE: ({ since }) => inUtc(since),
      REASON: ({ reason }) => reason,
    },
    none,
  );

/** Nothing if the list is empty. */
function section<Node>(
  title: string,
  page: Page<Node>,
  tabulate: (nodes: Node[], none: string) => string[],
  command?: string,
): string[] {
  if (page.edges.length === 0) return [];
  const more = `These are the newest ${NEWEST}.${command ? ` For more: runledger ${command}` : ''}`;
  const lines = [...tabulate(nodesOf(page), ''), ...(page.pageInfo.hasNextPage ? [more] : [])];
  return [`${title}:`, ...lines.map((line) => `  ${line}`), ''];
}

const troubleIn = (lists: Omit<AttentionQuery, 'jobCount'>): string[] => [
  ...section('Open incidents', lists.incidents, incidentTable, 'incidents'),
  ...section('Cohorts rolled back or frozen', lists.holds, holdTable),
  ...section('Runs past their deadline', lists.overdue, runTable, 'runs --health overdue'),
  ...section('Failed and uncertain runs', lists.failed, runTable, 'runs --state failed,uncertain'),
  ...section('Failing deliveries', lists.deliveries, deliveryTable, 'channels list --all'),
];

function channelsInWords({ status, channels }: ChannelsQuery): string {
  if (!status.hasChannel) return NO_CHANNEL;
  const each = channels.map(({ name, alive }) => `${name} is ${alive ? 'alive' : 'NOT alive'}`);
  return `Channels: ${each.join(', ') || 'none that this key may see'}.`;
}

async function show(options: Options): Promise<void> {
  const { from } = await rangeOf(options);
  const [{ jobCount, ...lists }, watching] = await Promise.all([
    ask(AttentionDocument, { from, first: NEWEST }),
    ask(ChannelsDocument, {}),
  ]);
  const { status, channels } = watching;
  const warning = status.standstill ?? status.neglect;
  const trouble = [...(warning ? [warning, ''] : []), ...troubleIn(lists)];
  const heard = status.watchdogAlive && status.hasChannel && channels.every(({ alive }) => alive);
  const calm =
    jobCount === 0
      ? 'There are no jobs yet. Report a run, or see "runledger define --help".'
      : `${counted(jobCount, 'job')}, with no open incident, no held cohort and no run in trouble in the last ${span(options.last)}.`;

  const pages = Object.entries<Page<object>>(lists);
  const data = {
    needsAttention: trouble.length > 0 || !heard,
    ...{ ...status, channels, jobCount },
    ...Object.fromEntries(pages.map(([name, page]) => [name, nodesOf(page)])),
    truncated: pages.filter(([, page]) => page.pageInfo.hasNextPage).map(([name]) => name),
  };
  print(options, data, [
    ...(trouble.length > 0 ? trouble : [calm]),
    checkInWords(status),
    channelsInWords(watching),
  ]);
}

export const statusCommand = clientCommand(
  'status',
  'Show what needs attention, and whether a watchdog and its channels are alive.',
  'status',
  'status --last 7d',
)
  .addOption(
    new Option('--last <duration>', 'how far back to look for runs in trouble')
      .argParser(duration)
      .default(duration('24h'), '24h'),
  )
  .action(show);
