import { STATUS_CODES } from 'node:http';
import { DeliveryError } from './channel.ts';
import type { Endpoint } from './endpoint.ts';

export interface PostOptions {
  /** The request body, as JSON text. */
  readonly body: string;
  readonly signal: AbortSignal;
  readonly fetch?: typeof fetch;
  readonly headers?: Readonly<Record<string, string>>;
  /** The only status that counts as success. Default: any 2xx. */
  readonly successStatus?: number;
  /**
   * The only status that is not retried. Any other failure may be temporary, or fixable in the
   * settings.
   */
  readonly permanentStatus?: number;
}

export function parseRetryAfter(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const delayMs = /^\d+(\.\d+)?$/.test(value)
    ? Number(value) * 1000
    : Date.parse(value) - Date.now();
  return delayMs > 0 ? delayMs : undefined;
}

/** An error from fetch may contain the URL, so this keeps only the code of the error's cause. */
export function formatErrorCode(error: unknown): string {
  const { code } = Object((error as Error).cause) as { code?: unknown };
  return typeof code === 'string' ? ` (${code})` : '';
}

export const formatStatus = (status: number): string =>
  `${status} ${STATUS_CODES[status] ?? ''}`.trim();

/**
 * Sends one POST request. The response body is never read, because it could be endless or echo a
 * secret.
 */
export async function post({ url, login }: Endpoint, options: PostOptions): Promise<void> {
  const { body, signal, successStatus, permanentStatus, fetch = globalThis.fetch } = options;
  const credentials = login && Buffer.from(`${login.user}:${login.password}`).toString('base64');
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'runledger',
    ...(credentials && { authorization: `Basic ${credentials}` }),
    ...options.headers,
  };

  let response: Response;
  try {
    response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' });
  } catch (error) {
    throw new DeliveryError(`The receiver could not be reached${formatErrorCode(error)}.`);
  }
  response.body?.cancel().catch(() => undefined);

  const { ok, status } = response;
  if (successStatus === undefined ? ok : status === successStatus) return;
  let explanation = '';
  if (ok) explanation = `, and only ${String(successStatus)} is success`;
  else if (status < 400) explanation = ', and redirects are not followed';
  throw new DeliveryError(`The receiver answered ${formatStatus(status)}${explanation}.`, {
    permanent: status === permanentStatus,
    retryAfter: parseRetryAfter(response.headers),
  });
}
