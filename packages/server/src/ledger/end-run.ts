import type { Counts } from '../domain/counts.ts';
import { parseCode } from '../domain/limits.ts';
import { complete, fail, timeOut } from '../domain/outcome.ts';
import type { Run } from '../domain/run.ts';
import { joinFailure } from './join-incidents.ts';
import type { Call } from './ledger.ts';
import { hearEnding, type ReportInput } from './report.ts';

export const completeRun = (
  call: Call,
  input: ReportInput & { readonly counts?: Counts | null },
): Promise<Run> =>
  hearEnding(call, input, (evidence, ending, { atLeast }) =>
    complete(evidence, ending, input.counts ?? null, atLeast),
  );

interface FailureInput extends ReportInput {
  readonly errorCode?: string | null;
  readonly willRetry?: boolean | null;
}

function hearFailure(call: Call, input: FailureInput, transition: typeof fail): Promise<Run> {
  const errorCode = parseCode('errorCode', input.errorCode ?? 'TIMEOUT');
  return hearEnding(
    call,
    input,
    (evidence, ending) => transition(evidence, ending, errorCode),
    input.willRetry ? undefined : joinFailure,
  );
}

export const failRun = (
  call: Call,
  input: FailureInput & { readonly errorCode: string },
): Promise<Run> => hearFailure(call, input, fail);

export const timeOutRun = (call: Call, input: FailureInput): Promise<Run> =>
  hearFailure(call, input, timeOut);
