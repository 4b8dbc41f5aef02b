import { internalError, Refusal, type RefusalCode } from '../../domain/shared/refusal.ts';
import type { Exchange } from '../exchange.ts';

type ErrorCode = 'PARSE_ERROR' | 'INVALID_CONTEXT' | 'FLAG_NOT_FOUND' | 'GENERAL';

/** A failed evaluation, with its HTTP status and its OpenFeature error code. */
export class Failure extends Error {
  constructor(
    readonly status: number,
    readonly errorCode: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

const STATUS: Partial<Record<RefusalCode, number>> = {
  BAD_USER_INPUT: 400,
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
};

/** Calls `step`, and turns any refusal of it into this kind of failure. */
export function failAs<Result>(status: number, code: ErrorCode, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw error instanceof Refusal ? new Failure(status, code, error.message) : error;
  }
}

function toFailure(error: unknown, onError: Exchange['onError']): Failure {
  if (error instanceof Failure) return error;
  if (!(error instanceof Refusal)) onError(error);
  const { code, message } = error instanceof Refusal ? error : internalError();
  const errorCode = code === 'NOT_FOUND' ? 'FLAG_NOT_FOUND' : 'GENERAL';
  return new Failure(STATUS[code] ?? 500, errorCode, message);
}

/** An unexpected error is logged, and its message is hidden from the client. */
export function sendFailure(
  { response, onError }: Exchange,
  key: string | undefined,
  error: unknown,
): void {
  const { status, errorCode, message } = toFailure(error, onError);
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  if (status === 429) response.setHeader('retry-after', '1');
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(`${JSON.stringify({ key, errorCode, errorDetails: message })}\n`);
}
