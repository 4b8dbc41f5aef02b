import { Refusal } from '../domain/refusal.ts';

/** SQLite's codes, and PostgreSQL's `disk_full` and `io_error`. */
const CODES = /^(SQLITE_FULL|SQLITE_IOERR\w*|53100|58030)$/;

/** The refusal for a write that failed for its disk. Undefined if the cause was any other. */
export function diskTrouble(error: unknown): Refusal | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code = '' } = error as NodeJS.ErrnoException;
  if (!CODES.test(code)) return diskTrouble(error.cause);
  return new Refusal(
    'UNAVAILABLE',
    `The ledger's disk is full or failing (${code}). It takes writes again as soon as there is room.`,
    { cause: error },
  );
}
