const MAX_RETRY_AFTER_MS = 60 * 60_000;
const MAX_ERROR_LENGTH = 300;

/**
 * Names an unexpected error by its code or class. A library's message is dropped, because it often
 * contains the URL, which may be a secret.
 */
export function labelOf(error: unknown): string {
  const { code, name } = Object(error) as { code?: unknown; name?: unknown };
  const label = [code, name].find(
    (each) => typeof each === 'string' && /^[\w.-]{1,64}$/.test(each),
  );
  return typeof label === 'string' ? label : 'an error';
}

/** Makes a message short enough, and plain enough, for the ledger to store. */
export const toStorableLine = (message: string): string =>
  message
    .slice(0, MAX_ERROR_LENGTH)
    .replace(/[\p{Cc}\p{Cs}]+/gu, ' ')
    .trim();

export const limitRetryAfter = (milliseconds = 0): number | undefined =>
  milliseconds > 0 ? Math.min(Math.ceil(milliseconds), MAX_RETRY_AFTER_MS) : undefined;
