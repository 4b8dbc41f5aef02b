import type { Verify } from '@runledger/sdk';
import { environmentOf } from './environment.ts';
import { runProgram } from './run-program.ts';
import type { Signals } from './signals.ts';

/** Not 1, which is also how a program crashes: a crash must not have the work repeated. */
export const NOT_COMMITTED = 10;

/** Asks a program whether a run committed. The command's input and output are not its to use. */
export const verifyWith =
  (program: string, signals: Signals): Verify =>
  async (run) => {
    const exit = await runProgram([program], {
      env: environmentOf(run),
      stdio: ['ignore', process.stderr, process.stderr],
      signals,
    });
    if (exit === 0 || exit === NOT_COMMITTED) return exit === 0;
    throw new Error(`It ended with ${exit}, not 0 or ${NOT_COMMITTED}.`);
  };
