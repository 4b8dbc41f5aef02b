import { setTimeout } from 'node:timers/promises';
import { createLedger, type Ledger, type ReportOptions } from '@runledger/sdk';
import { clientSettings } from '../client-settings.ts';
import { messageOf } from '../failure.ts';
import { note } from '../output/print.ts';
import type { Exit } from './exit.ts';
import { reportAttempt } from './report-attempt.ts';
import type { CommandLine } from './run-program.ts';
import { Signals } from './signals.ts';
import { verifyWith } from './verify-with.ts';

const FIRST_PAUSE = 1000;
const LONGEST_PAUSE = 30_000;

export interface ExecOptions extends Omit<ReportOptions, 'job' | 'verify'> {
  verify?: string;
  successCodes?: number[];
  killAfter: number;
}

/** The want of a key is only a warning here: `report` knows which work may go on without one. */
async function openLedger(): Promise<Ledger> {
  const onWarning = (message: string): void => note(`runledger: ${message}`);
  const settings = await clientSettings().catch((error: unknown) => onWarning(messageOf(error)));
  return createLedger({ ...settings, onWarning });
}

/** Retries are made here, since those of `report` would go on after a signal to stop. */
export async function execute(
  job: string,
  command: CommandLine,
  { verify, successCodes = [0], killAfter, retries = 0, ...given }: ExecOptions,
): Promise<Exit> {
  const ledger = await openLedger();
  const signals = new Signals();
  const task = { command, successCodes, killAfter, signals };
  // A retry belongs to the window of the first attempt, even if the ledger has not named that.
  const options: ReportOptions = { ...given, job, beganAt: performance.now() };
  if (verify !== undefined) options.verify = verifyWith(verify, signals);

  let earlier: Exit | undefined;
  for (let retry = 0; ; retry++) {
    const willRetry = retry < retries || given.willRetry;
    const ending = await reportAttempt(ledger, { ...options, willRetry }, task);
    const { exit, failed, refused, window } = ending;
    // The code of a refusal would say that the command never ran.
    if (refused) return earlier ?? exit;
    if (!failed || retry === retries) return exit;

    earlier = exit;
    options.window ??= window;
    const pause = Math.min(FIRST_PAUSE * 2 ** retry, LONGEST_PAUSE);
    await setTimeout(pause, undefined, { signal: signals.interrupted }).catch(() => undefined);
    if (signals.interrupted.aborted) return exit;
  }
}
