import { isRefusal, RunUncertainError } from '../errors.ts';
import { ResolveRunDocument, WatchRunDocument } from '../generated/graphql.ts';
import { request } from '../transport/request.ts';
import type { Call } from './call.ts';
import { addCounts } from './add-counts.ts';
import type { Commit, Declined, RunIdentity, Verify } from './options.ts';
import { warnIfIncomplete } from './record-outcome.ts';

/** Settles an UNCERTAIN run by asking the worker's own store. Undefined means: start again. */
export async function verifyRun(call: Call, run: RunIdentity): Promise<Declined | undefined> {
  const { id } = run;
  const { verify } = call.options;
  if (!verify) {
    throw new RunUncertainError(id, 'it takes `verify`, `idempotent` or resolveRun to go on');
  }

  // Both are read before looking, because a verdict says nothing of what happened after the look.
  const seen = await request(call.connection, WatchRunDocument, { id }, { retry: true });
  if (seen.run?.state !== 'UNCERTAIN') return undefined;
  const attempt = seen.run.attempts.at(-1)?.number;
  const stillRunning = [...call.runtime.running].some((work) => work.id === id);

  const commit = await look(verify, run);
  if (!commit && stillRunning) throw new RunUncertainError(id, 'this process is still running it');

  const verdict = {
    id,
    attempt,
    committed: commit !== undefined,
    reason: `The worker's verify found ${commit ? 'the' : 'no'} commit.`,
    finishedAt: readInstant(call, commit?.finishedAt),
    counts: commit?.counts ? addCounts(call, {}, commit.counts) : undefined,
  };
  try {
    const { resolveRun } = await call.deliver(ResolveRunDocument, () => ({
      ...verdict,
      sentAt: new Date(call.runtime.now()),
    }));
    if (!commit) return undefined;
    warnIfIncomplete(call, resolveRun);
    return 'already-succeeded';
  } catch (error) {
    if (isRefusal(error, 'CONFLICT')) return undefined;
    throw error;
  }
}

/** An empty list of rows is truthy, so only `true` or a commit's own fields count as a yes. */
async function look(verify: Verify, run: RunIdentity): Promise<Commit | undefined> {
  try {
    const answer: unknown = await verify({ ...run });
    if (answer === true) return {};
    if (answer === false || answer == null) return undefined;
    if (typeof answer === 'object' && ('finishedAt' in answer || 'counts' in answer)) {
      return answer as Commit;
    }
    throw new TypeError('verify must answer true, false or { finishedAt, counts }.');
  } catch (cause) {
    throw new RunUncertainError(run.id, '`verify` gave no answer', { cause });
  }
}

function readInstant(call: Call, found: Commit['finishedAt']): Date | undefined {
  if (found == null) return undefined;
  const instant = new Date(found);
  if (!Number.isNaN(instant.getTime())) return instant;
  call.warn('The finishedAt that `verify` gave is not a time, and was left out.');
  return undefined;
}
