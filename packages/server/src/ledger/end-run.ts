import type { Counts } from '../domain/counts.ts';
import { parseCode } from '../domain/limits.ts';
import { complete, fail, timeOut } from '../domain/outcome.ts';
import type { Run } from '../domain/run.ts';
import type { Call } from './ledger.ts';
import { hearEnding, type ReportInput } from './report.ts';

export const completeRun = (
  call: Call,
  input: ReportInput & { readonly counts?: Counts | null },
): Promise<Run> =>
  hearEnding(call, input, (evidence, ending, { atLeast }) =>
    complete(evidence, ending, input.counts ?? null, atLeast),
  );

export function failRun(
  call: Call,
  input: ReportInput & { readonly errorCode: string },
): Promise<Run> {
  const errorCode = parseCode('errorCode', input.errorCode);
  return hearEnding(call, input, (evidence, ending) => fail(evidence, ending, errorCode));
}

export function timeOutRun(
  call: Call,
  input: ReportInput & { readonly errorCode?: string | null },
): Promise<Run> {
  const errorCode = parseCode('errorCode', input.errorCode ?? 'TIMEOUT');
  return hearEnding(call, input, (evidence, ending) => timeOut(evidence, ending, errorCode));
}
