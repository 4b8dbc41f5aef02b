import { type Channel, DeliveryError, type Message } from '../channels/channel.ts';
import type { Clock } from '../surroundings.ts';

const SEND_TIMEOUT = 30_000;
const LONGEST_RETRY_AFTER = 60 * 60_000;
const LONGEST_ERROR = 300;

/** What a library throws often quotes the URL, which for most channels is the secret. */
function explain(error: unknown): DeliveryError {
  if (!(error instanceof DeliveryError)) {
    const { code, name } = Object(error) as { code?: unknown; name?: unknown };
    const label = [code, name].find(
      (each) => typeof each === 'string' && /^[\w.-]{1,64}$/.test(each),
    );
    return new DeliveryError(
      `The channel threw ${typeof label === 'string' ? label : 'an error'}.`,
    );
  }
  const { message, permanent, retryAfter = 0 } = error;
  const line = message
    .slice(0, LONGEST_ERROR)
    .replace(/[\p{Cc}\p{Cs}]+/gu, ' ')
    .trim();
  return new DeliveryError(line || 'The channel failed.', {
    permanent,
    retryAfter: retryAfter > 0 ? Math.min(Math.ceil(retryAfter), LONGEST_RETRY_AFTER) : undefined,
  });
}

/** One try. Resolves to its failure, if any, and in time even if the channel ignores its signal. */
export async function tryToSend(
  channel: Channel,
  message: () => Message,
  clock: Clock,
  signal?: AbortSignal,
): Promise<DeliveryError | undefined> {
  const over = new AbortController();
  const abandon = (): void => over.abort();
  signal?.addEventListener('abort', abandon);
  try {
    return await Promise.race([
      Promise.resolve(channel.send(message(), over.signal)).then(() => undefined),
      clock.sleep(SEND_TIMEOUT, over.signal).then(() => new DeliveryError('No answer in time.')),
    ]);
  } catch (error) {
    return explain(error);
  } finally {
    signal?.removeEventListener('abort', abandon);
    abandon();
  }
}
