import { LedgerRefusedError, LedgerUnavailableError } from '../errors.ts';
import type { Endpoint } from './read-settings.ts';

// These errors are built from a few picked facts and have no `cause`: what an HTTP client throws
// may hold the whole request, key and all.

export interface BadAnswer {
  status: number;
  headers?: unknown;
  errors?: unknown;
}

interface ApiError {
  message?: unknown;
  extensions?: { code?: unknown } | null;
}

/** Tells a ledger that said no from one that could not answer, or a proxy that answered for it. */
export function explainAnswer(
  endpoint: Endpoint,
  { status, headers, errors }: BadAnswer,
  now: number,
): LedgerRefusedError | LedgerUnavailableError {
  const error = Array.isArray(errors) ? (errors[0] as ApiError | null | undefined) : undefined;
  const message = typeof error?.message === 'string' ? endpoint.redact(error.message) : undefined;
  const code = typeof error?.extensions?.code === 'string' ? error.extensions.code : 'UNKNOWN';
  const busy = status === 408 || status === 429 || status >= 500 || code === 'UNAVAILABLE';

  if (message !== undefined && !busy) return new LedgerRefusedError(endpoint.redact(code), message);

  const redirected = status >= 300 && status < 400;
  const detail = redirected ? 'a redirect, which is not followed' : 'not a GraphQL answer';
  const retryAfter = (headers as Headers | undefined)?.get('retry-after');
  return unavailable(
    endpoint,
    `HTTP ${status}, ${message?.replace(/\.$/, '') ?? detail}`,
    retryAfter ? readRetryAfter(retryAfter, now) : undefined,
  );
}

/** For whatever was thrown in the place of an answer. */
export function explainThrown(endpoint: Endpoint, thrown: unknown): LedgerUnavailableError {
  const error = thrown as { code?: unknown; cause?: { code?: unknown } } | null | undefined;
  const code = error?.cause?.code ?? error?.code;
  return unavailable(endpoint, typeof code === 'string' ? code : 'no GraphQL answer');
}

export function unavailable(
  endpoint: Endpoint,
  detail: string,
  retryAfter?: number,
): LedgerUnavailableError {
  const message = `The ledger at ${endpoint.url} is unavailable (${detail}).`;
  return new LedgerUnavailableError(endpoint.redact(message), retryAfter);
}

function readRetryAfter(header: string, now: number): number | undefined {
  const pause = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return pause > 0 ? pause : undefined;
}
