import { isRefusal, RunUncertainError } from '../errors.ts';
import { ResolveRunDocument, type ResolveRunMutation } from '../generated/graphql.ts';
import { addCounts } from './add-counts.ts';
import type { StartResponse } from './attempt.ts';
import type { Commit, Declined, RunIdentity, UncertainRun, Verify } from './options.ts';
import { isIncomplete } from './record-outcome.ts';
import type { ReportCall } from './report-call.ts';

/**
 * Resolves the UNCERTAIN attempt that kept a start from going ahead, with the user's `verify`.
 * Returns undefined if the caller should request a start again.
 */
export async function verifyRun(
  call: ReportCall,
  { id, cohort, window }: RunIdentity,
  uncertain: StartResponse['blockingAttempt'],
): Promise<Declined | undefined> {
  const { number: attempt, fallback = false } = uncertain ?? {};
  const verify = requireVerify(call, id, fallback);

  // `attempt` and `stillRunning` are read before `verify` is called, because its result does not
  // cover anything that happens after its check.
  const stillRunning = [...call.runtime.running].some((work) => work.id === id);

  const commit = await callVerify(verify, { id, cohort, window, fallback });
  if (!commit && stillRunning) throw new RunUncertainError(id, 'this process is still running it');

  const resolution = {
    id,
    attempt,
    committed: commit !== undefined,
    reason: `The worker's verify found ${commit ? 'the' : 'no'} commit.`,
    counts: commit?.counts ? addCounts(call, {}, commit.counts) : undefined,
  };
  const resolve = (finishedAt?: Date): Promise<ResolveRunMutation> =>
    call.request(ResolveRunDocument, () => ({
      input: { ...resolution, finishedAt, sentAt: new Date(call.runtime.now()) },
    }));
  try {
    const finishedAt = parseFinishedAt(call, commit?.finishedAt);
    const { resolveRun } = await resolve(finishedAt).catch((error: unknown) => {
      if (!finishedAt || !isRefusal(error, 'BAD_USER_INPUT')) throw error;
      call.warn(`The finishedAt from \`verify\` was refused, and is ignored. ${error.message}`);
      return resolve();
    });
    if (!commit) return undefined;
    if (fallback) return 'fallback-committed';
    return isIncomplete(resolveRun) ? 'incomplete' : 'already-succeeded';
  } catch (error) {
    if (isRefusal(error, 'CONFLICT')) return undefined;
    throw error;
  }
}

/** Returns the call's `verify`, or throws an error that says how else the run can continue. */
function requireVerify({ options }: ReportCall, id: string, wasFallback: boolean): Verify {
  // The `verify` of a call with no fallback may look only for the effects of the work. It would find
  // none, and the cohort would be served twice.
  if (wasFallback && !options.fallback) {
    throw new RunUncertainError(
      id,
      'it ran the fallback. Continuing requires `runledger resolve`, or both `fallback` and `verify`',
    );
  }
  if (options.verify) return options.verify;
  throw new RunUncertainError(
    id,
    options.fallback
      ? 'continuing requires `verify` or `runledger resolve`. ' +
          '`idempotent` only lets the work follow the work, and the fallback follow the fallback'
      : 'continuing requires `verify`, `idempotent` or `runledger resolve`',
  );
}

/**
 * Only `true` or an object with a `Commit` field counts as committed. Truthiness is not enough,
 * because an empty list of rows is truthy.
 */
async function callVerify(verify: Verify, run: UncertainRun): Promise<Commit | undefined> {
  try {
    const result: unknown = await verify({ ...run });
    if (result === true) return {};
    if (result === false || result == null) return undefined;
    if (typeof result === 'object' && ('finishedAt' in result || 'counts' in result)) {
      return result as Commit;
    }
    throw new TypeError('verify must return true, false or { finishedAt, counts }.');
  } catch (cause) {
    throw new RunUncertainError(run.id, '`verify` threw or returned an invalid value', { cause });
  }
}

function parseFinishedAt(call: ReportCall, found: Commit['finishedAt']): Date | undefined {
  if (found == null) return undefined;
  const instant = new Date(found);
  if (!Number.isNaN(instant.getTime())) return instant;
  call.warn('`verify` returned a finishedAt that is not a valid time. It was ignored.');
  return undefined;
}
