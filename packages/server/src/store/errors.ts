import { Refusal } from '../domain/shared/refusal.ts';

/** Recognises SQLite's error codes, and PostgreSQL's `disk_full` and `io_error`. */
function describe(code: string): string | undefined {
  if (/^(SQLITE_FULL|SQLITE_IOERR\w*|53100|58030)$/.test(code)) {
    return `The ledger's disk is full or failing (${code}). Writes resume as soon as there is free space.`;
  }
  if (code.startsWith('SQLITE_BUSY')) {
    return `Another program has locked the ledger's file (${code}). End its transaction.`;
  }
  return undefined;
}

/**
 * The refusal for a write that failed because of a disk error or a locked file. Undefined for any
 * other cause.
 */
export function diskErrorRefusal(error: unknown): Refusal | undefined {
  if (!(error instanceof Error)) return undefined;
  const message = describe((error as NodeJS.ErrnoException).code ?? '');
  return message
    ? new Refusal('UNAVAILABLE', message, { cause: error })
    : diskErrorRefusal(error.cause);
}

/** SQLite's codes and PostgreSQL's classes for bad data, a bad statement and a lost race. */
const REJECTION_CODE = /^(SQLITE_(CONSTRAINT|ERROR|MISMATCH|TOOBIG)|2[123]|40001|40P01|42|54|P0)/;

/**
 * Whether the database refused a statement, so that its transaction has certainly not committed.
 * After another error, such as a lost connection, it may have.
 */
export const isRejectedStatement = (error: unknown): boolean =>
  error instanceof Error && REJECTION_CODE.test((error as NodeJS.ErrnoException).code ?? '');
