import { isRefusal, messageOf } from '../errors.ts';
import type { ReceiptFragment } from '../generated/graphql.ts';
import { courierOf } from '../spool/courier.ts';
import { isFinal } from '../spool/is-final.ts';
import type { KeptReport } from '../spool/kept-report.ts';
import { SpareCopy } from '../spool/spare-copy.ts';
import { mayPass, PATIENCE } from '../transport/keep-trying.ts';
import type { Call } from './call.ts';
import type { Counts } from './options.ts';
import type { Attempt } from './start-attempt.ts';

/** All that the ledger learns of how work ended. There is no room for a message or a value. */
export type Outcome =
  | { state: 'SUCCEEDED'; counts?: Counts | undefined }
  | { state: 'SKIPPED'; code: string }
  | { state: 'FAILED' | 'UNCERTAIN'; errorCode: string; willRetry: boolean };

const KINDS = {
  SUCCEEDED: 'complete',
  SKIPPED: 'skip',
  FAILED: 'fail',
  UNCERTAIN: 'timeOut',
} as const;

/** Resolves to whether the ledger has the outcome, and never rejects. If not, it is kept. */
export async function recordOutcome(
  call: Call,
  attempt: Attempt,
  outcome: Outcome,
  finishedAt: number,
): Promise<boolean> {
  const { connection, runtime } = call;
  const end = runtime.monotonic() + PATIENCE;
  const { state, ...fields } = outcome;
  const kind = KINDS[state];
  const input = (): KeptReport['input'] => ({
    run: call.runKey,
    attemptKey: attempt.key,
    times: call.times(attempt.startedAt, finishedAt),
    ...fields,
  });
  const tell = (change?: object): Promise<ReceiptFragment> =>
    call.tell(kind, () => ({ ...input(), ...change }), {
      timeout: end - runtime.monotonic(),
      onSetback: () => copy.write(),
    });

  const copy = new SpareCopy(connection, () => ({
    kind,
    input: input(),
    definition: call.undelivered,
  }));
  try {
    const run = await tell().catch((error: unknown) => {
      const counted = outcome.state === 'SUCCEEDED' && outcome.counts;
      if (!counted || !isRefusal(error, 'BAD_USER_INPUT')) throw error;
      call.warn(`Its success is sent again without counts. ${error.message}`);
      return tell({ counts: undefined });
    });
    call.locate(run);
    if (state === 'SUCCEEDED') warnIfIncomplete(call, run);
    await copy.discard();
    return true;
  } catch (error) {
    const trouble = `Its outcome (${state}) was not recorded. ${messageOf(error)}`;
    if (isFinal(error) || isRefusal(error, 'BAD_SETTINGS')) {
      await copy.discard();
      call.warn(trouble);
    } else {
      call.warn(`${trouble} ${await copy.keep()}`);
      if (mayPass(error)) courierOf(connection).comeBack(connection);
    }
    return false;
  }
}

export function warnIfIncomplete(call: Call, { state, errorCode }: ReceiptFragment): void {
  if (state === 'FAILED' && errorCode === 'INCOMPLETE') {
    call.warn('Its counts are below `atLeast`, so the ledger holds it as FAILED (INCOMPLETE).');
  }
}
