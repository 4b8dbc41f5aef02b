import {
  type Ledger,
  type ReportOptions,
  type RunHandle,
  RunTimeoutError,
  RunUncertainError,
} from '@runledger/sdk';
import { messageOf } from '../failure.ts';
import { note } from '../output/print.ts';
import { untilAborted } from '../stop-signal.ts';
import { environmentOf } from './environment.ts';
import { codeOf, type Exit, EXIT } from './exit.ts';
import { type CommandLine, runProgram } from './run-program.ts';
import type { Signals } from './signals.ts';

const DECLINED = { 'already-succeeded': 0, held: EXIT.held, halted: EXIT.halted };

/** How a shell script exits when what it ran was killed. */
const KILLED_IN_A_SHELL = (['SIGINT', 'SIGKILL', 'SIGTERM'] as const).map(codeOf);

export interface Task {
  command: CommandLine;
  successCodes: number[];
  killAfter: number;
  signals: Signals;
}

export interface Ending {
  exit: Exit;
  /** The command ran, and another attempt might do better. */
  failed?: boolean;
  /** The command did not run, and nobody else has taken over or called off its work. */
  refused?: boolean;
  window?: string | undefined;
}

/** The SDK sends only the code, and reports an AbortError as UNCERTAIN. */
function failure(exit: Exit, cutShort: boolean): Error {
  const killed = typeof exit === 'string';
  const uncertain = cutShort || killed || KILLED_IN_A_SHELL.includes(exit);
  return Object.assign(new Error(), {
    name: uncertain ? 'AbortError' : 'Error',
    code: killed ? exit : `EXIT_${exit}`,
  });
}

function explainNoStart(error: unknown): Exit {
  const uncertain = error instanceof RunUncertainError;
  const cause = uncertain && error.cause ? ` ${messageOf(error.cause)}` : '';
  note(`runledger: The command was not started. ${messageOf(error)}${cause}`);
  return uncertain ? EXIT.uncertain : EXIT.noLedger;
}

/** Runs the command once, if the ledger allows. Resolves when it is gone and has been reported. */
export async function reportAttempt(
  ledger: Ledger,
  options: ReportOptions,
  { command, successCodes, killAfter, signals }: Task,
): Promise<Ending> {
  const { interrupted } = signals;
  const succeeded = (exit: Exit): boolean => successCodes.some((code) => code === exit);
  let begun: { run: RunHandle; exited: Promise<Exit> } | undefined;

  async function work(run: RunHandle): Promise<void> {
    const stop = { signal: run.signal, killAfter };
    const env = environmentOf(run);
    begun = { run, exited: runProgram(command, { env, stdio: 'inherit', signals, stop }) };
    const exit = await begun.exited;
    // A program that is told to stop may exit with 0 and leave its work half done.
    if (run.signal.aborted) throw failure(exit, true);
    if (!succeeded(exit)) throw failure(exit, interrupted.aborted);
  }

  const reported = ledger.report(options, work).catch((error: unknown) => ({ error }));
  const early = await Promise.race([reported, untilAborted(interrupted)]);
  if (!begun) {
    if (!early) return { exit: interrupted.reason as NodeJS.Signals };
    if ('error' in early) return { exit: explainNoStart(early.error), refused: true };
    return { exit: DECLINED[early.status as keyof typeof DECLINED] };
  }

  const [exit] = await Promise.all([begun.exited, reported]);
  const { signal, window } = begun.run;
  if (signal.reason instanceof RunTimeoutError) {
    note(`runledger: ${signal.reason.message}`);
    return { exit: EXIT.timedOut, failed: true, window };
  }
  return signal.aborted ? { exit: EXIT.halted } : { exit, failed: !succeeded(exit), window };
}
