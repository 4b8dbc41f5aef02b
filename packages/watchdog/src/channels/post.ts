import { STATUS_CODES } from 'node:http';
import type { Address } from './address.ts';
import { DeliveryError } from './channel.ts';

export interface Posting {
  /** JSON. */
  readonly body: string;
  readonly signal: AbortSignal;
  readonly headers?: Readonly<Record<string, string>>;
  /** The one status that means success. Default: any 2xx. */
  readonly success?: number;
  /** The one status that ends delivery. Any other may pass, or be mended in the settings. */
  readonly hopeless?: number;
}

function retryAfter(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return wait > 0 ? wait : undefined;
}

/** What fetch throws may quote the URL, so only the code of its cause is kept. */
function unreachable(error: unknown): DeliveryError {
  const { code } = Object((error as Error).cause) as { code?: unknown };
  const detail = typeof code === 'string' ? ` (${code})` : '';
  return new DeliveryError(`The receiver could not be reached${detail}.`);
}

/** One POST. The answer's body is never read: it may be endless, or repeat a secret. */
export async function post({ url, login }: Address, posting: Posting): Promise<void> {
  const { body, signal, success, hopeless } = posting;
  const basic = login && Buffer.from(`${login.user}:${login.password}`).toString('base64');
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'runledger',
    ...(basic && { authorization: `Basic ${basic}` }),
    ...posting.headers,
  };

  let response: Response;
  try {
    response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' });
  } catch (error) {
    throw unreachable(error);
  }
  response.body?.cancel().catch(() => undefined);

  const { ok, status } = response;
  if (success === undefined ? ok : status === success) return;
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  let remark = '';
  if (ok) remark = `, and only ${String(success)} is success`;
  else if (status < 400) remark = ', and redirects are not followed';
  throw new DeliveryError(`The receiver answered ${answer}${remark}.`, {
    permanent: status === hopeless,
    retryAfter: retryAfter(response.headers),
  });
}
