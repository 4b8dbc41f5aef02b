import { existsSync } from 'node:fs';

const EXPANDED = "The shell may have replaced a * with file names: quote it, as in 'billing-*'.";

/** For a command line with too many words. */
export const quotingAdvice = (args: string[]): string =>
  args.slice(1).some((arg) => existsSync(arg))
    ? EXPANDED
    : 'Quote a value that has spaces, or see --help.';

/** A `*` that matches one file arrives as one word, and shows only when the ledger has no such job. */
export const suspectingExpansion =
  (pattern: string | undefined) =>
  (error: Error & { code?: string }): never => {
    const suspect = error.code === 'NOT_FOUND' && pattern !== undefined && existsSync(pattern);
    throw suspect ? new Error(`${error.message} ${EXPANDED}`) : error;
  };
