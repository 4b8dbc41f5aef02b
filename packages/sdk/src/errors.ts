/** No answer came from the ledger. The request may or may not have been applied. */
export class LedgerUnavailableError extends Error {
  override readonly name = 'LedgerUnavailableError';

  constructor(
    message: string,
    /** The pause, in milliseconds, that a Retry-After header asked for. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** The ledger said no, or the settings let no request be made. */
export class LedgerRefusedError extends Error {
  override readonly name = 'LedgerRefusedError';

  constructor(
    /** The API's `extensions.code`, such as CONFLICT; BAD_SETTINGS for an unusable URL or key. */
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** An earlier attempt may have committed, so guarded work was not repeated. */
export class RunUncertainError extends Error {
  override readonly name = 'RunUncertainError';

  constructor(
    readonly runId: string,
    why: string,
    options?: ErrorOptions,
  ) {
    super(`An earlier attempt at ${runId} may have committed, and ${why}.`, options);
  }
}

/** The work outlasted its `timeout`. It may still be running, and may yet commit. */
export class RunTimeoutError extends Error {
  override readonly name = 'RunTimeoutError';
  readonly code = 'TIMEOUT';
}

export function isRefusal(error: unknown, ...codes: string[]): error is LedgerRefusedError {
  return error instanceof LedgerRefusedError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
