import { createHash } from 'node:crypto';
import { parseAddress } from './address.ts';
import { type Channel, DeliveryError, type Message } from './channel.ts';
import { OptionError } from './option-error.ts';
import { post } from './post.ts';
import { clip, oneLine } from './text.ts';

const EVENTS_URL = 'https://events.pagerduty.com/v2/enqueue';
const DEDUP_KEY_BYTES = 255;
const SUMMARY_LENGTH = 1024;

export interface PagerDutyOptions {
  /** The integration key of an Events API v2 integration. */
  readonly routingKey: string;
  /** For the EU region: `https://events.eu.pagerduty.com/v2/enqueue`. */
  readonly url?: string;
}

function dedupKeyOf({ type, thread }: Message): string {
  // Trials share a key, so that one which was cut short is resolved by the next.
  const key = `runledger/${type === 'channel.test' ? 'test' : thread}`;
  if (Buffer.byteLength(key) <= DEDUP_KEY_BYTES) return key;
  return `runledger/${createHash('sha256').update(thread).digest('hex')}`;
}

function triggerFor(message: Message): object {
  const { type, timestamp, severity, labels, title, lines, link } = message;
  return {
    event_action: 'trigger',
    client: 'Runledger',
    client_url: link,
    links: [{ href: link, text: 'Open in Runledger' }],
    payload: {
      summary: clip(oneLine(title), SUMMARY_LENGTH),
      source: labels.job ?? labels.experiment ?? 'runledger',
      severity,
      timestamp,
      class: type,
      custom_details: { ...labels, details: lines.map(oneLine).join('\n') },
    },
  };
}

/** Keeps one PagerDuty alert for each thread, through the Events API v2. */
export function pagerduty({ routingKey, url = EVENTS_URL }: PagerDutyOptions): Channel {
  const address = parseAddress(url);
  // PagerDuty would answer 400, which ends delivery, so the mistake has to be found now.
  if (!/^\S{32}$/.test(routingKey)) {
    throw new OptionError('routingKey', 'must be an integration key, which has 32 characters.');
  }

  return {
    concurrency: 4,
    async send(message, signal) {
      const enqueue = (event: object): Promise<void> => {
        const identity = { routing_key: routingKey, dedup_key: dedupKeyOf(message) };
        const body = JSON.stringify({ ...identity, ...event });
        return post(address, { body, signal, success: 202, hopeless: 400 });
      };
      const resolve = { event_action: 'resolve' };

      await enqueue(message.phase === 'resolved' ? resolve : triggerFor(message));
      if (message.type !== 'channel.test') return;
      await enqueue(resolve).catch((error: unknown) => {
        const cause = (error as DeliveryError).message;
        throw new DeliveryError(`The trial alert is open until a trial succeeds. ${cause}`);
      });
    },
  };
}
