import { isRefusal, messageOf } from '../errors.ts';
import {
  CompleteRunDocument,
  FailRunDocument,
  SkipRunDocument,
  TimeOutRunDocument,
  type ReceiptFragment,
} from '../generated/graphql.ts';
import { PATIENCE } from '../transport/keep-trying.ts';
import type { Call } from './call.ts';
import type { Counts } from './options.ts';
import type { Attempt } from './start-attempt.ts';

/** All that the ledger learns of how work ended. There is no room for a message or a value. */
export type Outcome =
  | { state: 'SUCCEEDED'; counts?: Counts | undefined }
  | { state: 'SKIPPED'; code: string }
  | { state: 'FAILED' | 'UNCERTAIN'; errorCode: string; willRetry: boolean };

/** Resolves to whether the ledger has the outcome, and never rejects. */
export async function recordOutcome(
  call: Call,
  attempt: Attempt,
  outcome: Outcome,
  finishedAt: number,
): Promise<boolean> {
  const end = call.runtime.monotonic() + PATIENCE;

  function deliver(told: Outcome): Promise<{ run: ReceiptFragment }> {
    const budget = { timeout: end - call.runtime.monotonic() };
    const input =
      <Fields>(fields: Fields) =>
      () => ({
        run: call.runKey,
        attemptKey: attempt.key,
        times: call.times(attempt.startedAt, finishedAt),
        ...fields,
      });
    switch (told.state) {
      case 'SUCCEEDED':
        return call.deliver(CompleteRunDocument, input({ counts: told.counts }), budget);
      case 'SKIPPED':
        return call.deliver(SkipRunDocument, input({ code: told.code }), budget);
      default: {
        const { state, ...failure } = told;
        const document = state === 'FAILED' ? FailRunDocument : TimeOutRunDocument;
        return call.deliver(document, input(failure), budget);
      }
    }
  }

  try {
    const { run } = await deliver(outcome).catch((error: unknown) => {
      const counted = outcome.state === 'SUCCEEDED' && outcome.counts;
      if (!counted || !isRefusal(error, 'BAD_USER_INPUT')) throw error;
      call.warn(`Its success is sent again without counts. ${error.message}`);
      return deliver({ state: 'SUCCEEDED' });
    });
    call.locate(run);
    if (outcome.state === 'SUCCEEDED') warnIfIncomplete(call, run);
    return true;
  } catch (error) {
    call.warn(`Its outcome (${outcome.state}) was not recorded. ${messageOf(error)}`);
    return false;
  }
}

export function warnIfIncomplete(call: Call, { state, errorCode }: ReceiptFragment): void {
  if (state === 'FAILED' && errorCode === 'INCOMPLETE') {
    call.warn('Its counts are below `atLeast`, so the ledger holds it as FAILED (INCOMPLETE).');
  }
}
