import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { tryToSend } from '../delivery/try-to-send.ts';
import { siteOf } from '../site.ts';
import { systemClock } from '../surroundings.ts';
import type { DeliveryError, Message, RoutedChannel } from './channel.ts';

/** Sends one `channel.test` message, with no ledger and no retry. Resolves to its failure, if any. */
export function sendTrial(
  { name, channel }: RoutedChannel,
  publicUrl?: string,
): Promise<DeliveryError | undefined> {
  const trial = randomUUID();
  const message: Message = {
    id: `msg_${trial}`,
    type: 'channel.test',
    timestamp: new Date().toISOString(),
    thread: `test/${trial}`,
    phase: 'notice',
    severity: 'info',
    labels: {},
    title: 'A trial message from Runledger',
    lines: [`It was sent from ${hostname()} to the channel ${name}. Nothing is wrong.`],
    link: `${siteOf(publicUrl)}/`,
    data: { channel: name },
  };
  return tryToSend(channel, () => message, systemClock);
}
