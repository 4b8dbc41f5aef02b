import { type Instant, iso } from '../shared/instant.ts';
import { badInput, conflict } from '../shared/refusal.ts';
import { recordChange, workerHasCommitted } from './attempt-history.ts';
import { type Attempt, type Resolution, statusOf } from './attempt.ts';
import { type Counts, sameCounts } from './counts.ts';
import {
  decidingAttempt,
  decidingAmong,
  unresolvedAttempt,
  usedAttempts,
  usedFallbacks,
} from './derive-run.ts';
import { type Evidence, withAttempt } from './evidence.ts';
import { statusOfCommit } from './outcome.ts';

/** A finishing time often comes from another clock, or is rounded to a second. */
const TIME_TOLERANCE_MS = 2000;

export interface ResolutionRequest extends Omit<Resolution, 'timed'> {
  /** The number of the attempt that was checked. Null means the one that is in question now. */
  readonly attempt: number | null;
  readonly finishedAt: Instant | null;
  readonly counts: Counts | null;
}

/** An uncertain attempt can be resolved either way, and incomplete ones as not committed. */
function inQuestionAmong(used: readonly Attempt[], committed: boolean): Attempt[] {
  const deciding = decidingAmong(used);
  if (deciding?.state === 'UNCERTAIN') return [deciding];
  // An idempotent retry that failed leaves the attempt before it uncertain.
  const retried = deciding?.state === 'FAILED' && unresolvedAttempt(used);
  if (retried) return [retried];
  if (committed || deciding?.state === 'SUCCEEDED') return [];
  return used.filter(({ incomplete, resolution }) => incomplete && !resolution);
}

/** A resolution is for the work or for the fallback. If it names no attempt, the work comes first. */
function attemptsInQuestion(
  { attempts }: Evidence,
  committed: boolean,
  named?: Attempt,
): Attempt[] {
  const work = inQuestionAmong(usedAttempts(attempts), committed);
  const isForFallback = named?.fallback ?? work.length === 0;
  return isForFallback ? inQuestionAmong(usedFallbacks(attempts), committed) : work;
}

/** The attempt whose known result a repeated or late resolution must agree with. */
function settledAttempt({ run, attempts }: Evidence, named?: Attempt): Attempt | undefined {
  if (run.state === 'SUCCEEDED' && !named?.fallback) return decidingAttempt(attempts);
  return (named ? [named] : attempts).findLast(
    ({ state, resolution }) => resolution ?? state === 'SUCCEEDED',
  );
}

/** A fact that the request leaves out is no disagreement. */
function requireSameFacts(attempt: Attempt, request: ResolutionRequest): void {
  const { resolution, finishedAt, counts } = attempt;
  const committed = attempt.state === 'SUCCEEDED' || resolution?.committed;
  let known: string | undefined;
  if (request.committed !== committed) known = committed ? 'committed' : 'not committed';
  else if (request.counts && !sameCounts(request.counts, counts ?? {})) {
    known = `committed, with ${counts ? `the counts ${JSON.stringify(counts)}` : 'no counts'}`;
  } else if (Math.abs((request.finishedAt ?? NaN) - (finishedAt ?? NaN)) > TIME_TOLERANCE_MS) {
    known = `committed at ${iso(finishedAt as Instant)}`;
  }
  if (known === undefined) return;
  const isWorkersWord = !resolution || (committed && workerHasCommitted(attempt));
  const how = isWorkersWord ? 'reported by its worker' : `resolved by ${resolution.actor}`;
  throw conflict(`Attempt ${attempt.number} of ${attempt.runId} was already ${how} as ${known}.`);
}

function requirePossibleFinish(
  { startedAt }: Attempt,
  { finishedAt, at }: ResolutionRequest,
): void {
  if (finishedAt === null) return;
  if (finishedAt > at + TIME_TOLERANCE_MS) {
    throw badInput(`finishedAt is in the future. The ledger's time is ${iso(at)}.`);
  }
  if (startedAt !== null && finishedAt < startedAt - TIME_TOLERANCE_MS) {
    throw badInput(`finishedAt is before the attempt started, at ${iso(startedAt)}.`);
  }
}

function resolveAttempt(evidence: Evidence, attempt: Attempt, request: ResolutionRequest): Attempt {
  const { committed, reason, actor, at, finishedAt, counts } = request;
  requirePossibleFinish(attempt, request);

  const { errorCode, willRetry } = attempt;
  const result = committed
    ? {
        // Counts that nobody found are unknown, not zero, so they do not make the run incomplete.
        ...(counts ? statusOfCommit(evidence, counts, attempt.fallback) : statusOf('SUCCEEDED')),
        counts: counts ?? attempt.counts,
        finishedAt: Math.max(Math.min(finishedAt ?? at, at), attempt.startedAt ?? 0),
      }
    : statusOf('FAILED', { errorCode, willRetry });
  const resolution = { committed, reason, actor, at, timed: finishedAt !== null };
  return recordChange(
    attempt,
    { state: result.state, errorCode: result.errorCode, at, source: 'RESOLUTION' },
    { ...result, resolution, recordedAt: at, leaseExpiresAt: null },
  );
}

/** Records whether a run's work committed. Repeating a resolution changes nothing. */
export function resolve(evidence: Evidence, request: ResolutionRequest): Evidence {
  const { run, attempts } = evidence;
  if (!request.committed && (request.finishedAt !== null || request.counts)) {
    throw badInput('finishedAt and counts apply only to work that committed.');
  }
  const named = request.attempt === null ? undefined : attempts[request.attempt - 1];
  if (request.attempt !== null && !named) {
    throw conflict(`${run.id} has no attempt ${request.attempt}.`);
  }

  const inQuestion = attemptsInQuestion(evidence, request.committed, named);
  const newest = inQuestion.at(-1);
  if (newest && (named ?? newest).number >= newest.number) {
    return inQuestion.reduce(
      (updated, attempt) => withAttempt(updated, resolveAttempt(updated, attempt, request)),
      evidence,
    );
  }

  const settled = settledAttempt(evidence, named);
  if (settled && (named !== undefined || run.state !== 'RUNNING')) {
    requireSameFacts(settled, request);
    return evidence;
  }
  throw conflict(
    newest
      ? `Attempt ${request.attempt} of ${run.id} cannot be resolved, because attempt ${newest.number} has replaced it.`
      : `${run.id} is ${run.state}. Only an UNCERTAIN run can be resolved, or an INCOMPLETE one as not committed.`,
  );
}
