import { Option } from 'commander';
import { type Page, request } from '../api.ts';
import { clientCommand, type PrintOptions } from '../client-command.ts';
import { describeTargetProblems } from '../doctor/check-targets.ts';
import {
  AttentionDocument,
  type AttentionQuery,
  ChannelsDocument,
  type ChannelsQuery,
  TargetsDocument,
  type TargetsQuery,
} from '../generated/graphql.ts';
import { resolveRange } from '../input/selection.ts';
import { parseDurationMs } from '../input/values.ts';
import { deliveryTable } from '../output/deliveries.ts';
import { holdTable } from '../output/holds.ts';
import { incidentTable } from '../output/incidents.ts';
import { formatElapsed, pluralise } from '../output/numbers.ts';
import { print } from '../output/print.ts';
import { runTable } from '../output/runs.ts';
import { formatLastCheckIn, NO_CHANNEL_MESSAGE } from '../output/watchdog.ts';

const MAX_ROWS_SHOWN = 10;

interface Options extends PrintOptions {
  last: number;
}

const nodesOf = <Node>({ edges }: Page<Node>): Node[] => edges.map(({ node }) => node);

/** Returns a titled table, or no lines if the page is empty. */
function section<Node>(
  title: string,
  page: Page<Node>,
  tabulate: (nodes: Node[], emptyMessage: string) => string[],
  command?: string,
): string[] {
  if (page.edges.length === 0) return [];
  const more = `These are the newest ${MAX_ROWS_SHOWN}.${command ? ` For more: runledger ${command}` : ''}`;
  const lines = [...tabulate(nodesOf(page), ''), ...(page.pageInfo.hasNextPage ? [more] : [])];
  return [`${title}:`, ...lines.map((line) => `  ${line}`), ''];
}

const problemSections = (lists: Omit<AttentionQuery, 'jobCount' | 'latestCursor'>): string[] => [
  ...section('Open incidents', lists.incidents, incidentTable, 'incidents'),
  ...section('Cohorts rolled back or frozen', lists.holds, holdTable),
  ...section('Runs past their deadline', lists.overdue, runTable, 'runs --health overdue'),
  ...section('Failed and uncertain runs', lists.failed, runTable, 'runs --state failed,uncertain'),
  ...section('Failing deliveries', lists.deliveries, deliveryTable, 'channels list --all'),
];

function targetSection(targets: TargetsQuery['targets']): string[] {
  const problems = targets.flatMap(describeTargetProblems);
  return problems.length > 0 ? ['Targets:', ...problems.map((line) => `  ${line}`), ''] : [];
}

function formatChannels({ status, channels }: ChannelsQuery): string {
  if (!status.hasChannel) return NO_CHANNEL_MESSAGE;
  const descriptions = channels.map(
    ({ name, alive }) => `${name} is ${alive ? 'alive' : 'NOT alive'}`,
  );
  return `Channels: ${descriptions.join(', ') || 'none that this key may see'}.`;
}

async function show(options: Options): Promise<void> {
  const { from } = await resolveRange(options);
  const [{ jobCount, latestCursor, ...lists }, alerting, { targets }] = await Promise.all([
    request(AttentionDocument, { from, first: MAX_ROWS_SHOWN }),
    request(ChannelsDocument, {}),
    request(TargetsDocument, {}),
  ]);
  const { status, channels } = alerting;
  const warning = status.standstill ?? status.neglect;
  const problems = [
    ...(warning ? [warning, ''] : []),
    ...problemSections(lists),
    ...targetSection(targets),
  ];
  const isAlertingHealthy =
    status.watchdogAlive && status.hasChannel && channels.every(({ alive }) => alive);
  const noProblemsMessage =
    jobCount === 0
      ? 'There are no jobs yet. Report a run, or see "runledger define --help".'
      : `${pluralise(jobCount, 'job')}, with no open incident, no held cohort and no overdue, failed or uncertain run in the last ${formatElapsed(options.last)}.`;

  const pages = Object.entries<Page<object>>(lists);
  const data = {
    needsAttention: problems.length > 0 || !isAlertingHealthy,
    ...{ ...status, channels, targets, jobCount, latestCursor },
    ...Object.fromEntries(pages.map(([name, page]) => [name, nodesOf(page)])),
    truncated: pages.filter(([, page]) => page.pageInfo.hasNextPage).map(([name]) => name),
  };
  print(options, data, [
    ...(problems.length > 0 ? problems : [noProblemsMessage]),
    formatLastCheckIn(status),
    formatChannels(alerting),
  ]);
}

export const statusCommand = clientCommand(
  'status',
  'Show what needs attention, and whether a watchdog and its channels are alive.',
  'status',
  'status --last 7d',
)
  .addOption(
    new Option('--last <duration>', 'how far back to look for overdue, failed or uncertain runs')
      .argParser(parseDurationMs)
      .default(parseDurationMs('24h'), '24h'),
  )
  .action(show);
