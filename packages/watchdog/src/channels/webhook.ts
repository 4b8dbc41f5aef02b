import { Webhook } from 'standardwebhooks';
import { parseAddress } from './address.ts';
import type { Channel, Message } from './channel.ts';
import { OptionError } from './option-error.ts';
import { post } from './post.ts';
import { clip } from './text.ts';

const MAX_BYTES = 20_000;
const GONE = 410;

/** Ever harder cuts. Lists go first, since a program can use a few whole names but no half one. */
const CUTS = [
  { items: 5, characters: Infinity },
  { items: 2, characters: Infinity },
  { items: 2, characters: 1100 },
  { items: 1, characters: 300 },
];

export interface WebhookOptions {
  readonly url: string;
  /** `whsec_` and a key in base64, or any other text, whose UTF-8 bytes are then the key. */
  readonly secret?: string;
}

function signerFor(secret: string): Webhook {
  if (secret === '') throw new OptionError('secret', 'is empty.');
  if (!secret.startsWith('whsec_')) {
    return new Webhook(new TextEncoder().encode(secret), { format: 'raw' });
  }
  try {
    return new Webhook(secret);
  } catch {
    throw new OptionError('secret', 'begins with whsec_, so the rest of it must be base64.');
  }
}

function bodyOf(message: Message): string {
  const { type, timestamp, thread, phase, severity, title, lines, link } = message;
  const summary = { thread, phase, severity, title, lines, link };
  const fits = (body: string): boolean => Buffer.byteLength(body) < MAX_BYTES;
  const shortened = (facts: object, { items, characters }: (typeof CUTS)[number]): string =>
    JSON.stringify(
      { type, timestamp, data: { ...facts, ...summary, truncated: true } },
      (_, value: unknown) => {
        if (Array.isArray(value)) return value.slice(0, items) as unknown;
        return typeof value === 'string' ? clip(value, characters) : value;
      },
    );

  const whole = JSON.stringify({ type, timestamp, data: { ...message.data, ...summary } });
  if (fits(whole)) return whole;
  return (
    CUTS.map((cut) => shortened(message.data, cut)).find(fits) ??
    shortened({}, { items: 1, characters: 300 })
  );
}

/** Posts each message as the Standard Webhooks specification asks, signed if there is a secret. */
export function webhook({ url, secret }: WebhookOptions): Channel {
  const address = parseAddress(url);
  const signer = secret === undefined ? undefined : signerFor(secret);

  return {
    concurrency: 4,
    async send(message, signal) {
      const body = bodyOf(message);
      const now = new Date();
      const headers = {
        'webhook-id': message.id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        ...(signer && { 'webhook-signature': signer.sign(message.id, now, body) }),
      };
      await post(address, { body, headers, signal, hopeless: GONE });
    },
  };
}
