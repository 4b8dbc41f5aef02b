import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { printNote } from '../output/print.ts';

/** Where the system looks for a program if PATH is not set. */
const DEFAULT_PATH = '/usr/bin:/bin';

type Finding = 'runnable' | 'not runnable' | 'missing';

function inspect(path: string): Finding {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile() ? 'runnable' : 'not runnable';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EACCES' ? 'not runnable' : 'missing';
  }
}

/** Warns of a program that is needed only after trouble, so that a typo shows before then. */
export function warnIfUnusable(option: string, program: string | undefined): void {
  // Windows finds programs by other rules.
  if (program === undefined || process.platform === 'win32') return;
  const folders = (process.env.PATH ?? DEFAULT_PATH).split(delimiter);
  const paths = program.includes('/') ? [program] : folders.map((each) => join(each, program));
  const findings = paths.map(inspect);
  if (findings.includes('runnable')) return;
  const problem = findings.includes('not runnable') ? 'is not an executable file' : 'was not found';
  printNote(
    `runledger: The ${option} program "${program}" ${problem}, so it will fail when it is needed.`,
  );
}
