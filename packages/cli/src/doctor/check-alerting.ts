import { ask } from '../api.ts';
import { ChannelsDocument, FailingDeliveriesDocument } from '../generated/graphql.ts';
import { inUtc } from '../output/time.ts';
import { failed, type Finding, ok, PATIENCE } from './finding.ts';

const NEWEST = 100;

const listed = (channels: { name: string }[]): string =>
  channels.map(({ name }) => name).join(', ');

export async function checkWatchdog(): Promise<Finding> {
  const { status } = await ask(ChannelsDocument, {}, PATIENCE);
  const { watchdogAlive, watchdogSeenAt, neglect } = status;
  if (neglect) return failed(neglect, 'Start "runledger watch" with a WATCHDOG key for that job.');
  if (watchdogAlive) return ok('One is checking in.');
  const since = watchdogSeenAt ? ` since ${inUtc(watchdogSeenAt)}` : '';
  return failed(
    `None has checked in${since}, so no missed deadline is decided.`,
    'Start "runledger watch" with a WATCHDOG key. If one is running, read its log.',
  );
}

export async function checkChannels(): Promise<Finding> {
  const { channels } = await ask(ChannelsDocument, {}, PATIENCE);
  if (channels.length === 0) {
    return failed(
      'None is registered, so nobody hears of an incident.',
      'Start the watchdog with RUNLEDGER_WEBHOOK_URL set, or with --config.',
    );
  }
  const abandoned = channels.filter(({ alive }) => !alive);
  if (abandoned.length === 0) return ok(`A watchdog serves ${listed(channels)}.`);
  return failed(
    `No watchdog serves ${listed(abandoned)}.`,
    'Start the watchdog that has it, or forget it with "runledger channels remove".',
  );
}

export async function checkDeliveries(): Promise<Finding> {
  const { page } = await ask(FailingDeliveriesDocument, { first: NEWEST }, PATIENCE);
  if (page.edges.length === 0) return ok('None is failing.');
  const count = `${page.edges.length}${page.pageInfo.hasNextPage ? ' or more' : ''}`;
  const channels = new Set(page.edges.map(({ node }) => node.channel));
  return failed(
    `${count} failing, to ${[...channels].join(', ')}.`,
    'Read the errors in "runledger channels list", mend the channel, and try it with "runledger channels test".',
  );
}
