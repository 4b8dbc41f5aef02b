import { Webhook } from 'standardwebhooks';
import { OptionError } from './option-error.ts';

function createKey(secret: string): Webhook {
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

/** Returns a function that makes the Standard Webhooks headers, with a signature if it has a key. */
export function createSigner(
  secret: string | undefined,
): (id: string, body: string) => Record<string, string> {
  const key = secret === undefined ? undefined : createKey(secret);
  return (id, body) => {
    const now = new Date();
    return {
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      ...(key && { 'webhook-signature': key.sign(id, now, body) }),
    };
  };
}
