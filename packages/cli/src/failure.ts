import { CommanderError } from 'commander';
import { quotingAdvice } from './input/quoting.ts';
import { note } from './output/print.ts';

const FAILED = 1;
const MISUSED = 2;

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Says in one line what went wrong, and answers with the exit code. */
export function reportFailure(error: unknown, args: string[]): number {
  if (!(error instanceof CommanderError)) {
    note(`runledger: ${messageOf(error)}`);
    return FAILED;
  }
  // Commander also throws after it has printed the help or the version.
  if (error.exitCode === 0) return 0;
  if (error.code === 'commander.help') return MISUSED;

  const mistake = error.message.replace(/^error: /, '').replace(/\n(?=\(Did you mean)/, ' ');
  const advice = error.code === 'commander.excessArguments' ? quotingAdvice(args) : 'See --help.';
  note(`runledger: ${mistake.replace(/(?<![.)])$/, '.')} ${advice}`);
  return MISUSED;
}
