import type { Instant } from '../shared/instant.ts';
import { MAX_ATTEMPTS, MAX_STORED_ATTEMPTS } from '../shared/limits.ts';
import { badInput, conflict } from '../shared/refusal.ts';
import { holdsLease } from './attempt.ts';
import { attemptWithKey, type Evidence, nextAttempt, withAttempt } from './evidence.ts';
import { healthOf } from './health.ts';
import { requireSameValue } from './pins.ts';
import { type Run, withExcuse } from './run.ts';

export type StartStatus =
  'STARTED' | 'ALREADY_SUCCEEDED' | 'HELD' | 'UNCERTAIN' | 'INCOMPLETE' | 'HALTED';

export interface StartRequest {
  readonly key: string;
  readonly guarded: boolean;
  readonly idempotent: boolean;
  readonly rolledBack: boolean;
  readonly revision: string | null;
  readonly snapshot: string | null;
  /** The job's current revision. It may run even where another is pinned, so that a fix can. */
  readonly currentRevision: string | null;
  readonly startedAt: Instant;
  readonly hasTimes: boolean;
  /** Whether the run exists only because of this request. */
  readonly opensRun: boolean;
}

/** Why a guarded start may not go ahead, if there is a reason. */
export function reasonToRefuse(
  { run, attempts }: Evidence,
  { rolledBack, idempotent }: Pick<StartRequest, 'rolledBack' | 'idempotent'>,
): StartStatus | undefined {
  if (run.state === 'SUCCEEDED') return 'ALREADY_SUCCEEDED';
  if (rolledBack) return 'HALTED';
  if (attempts.some(holdsLease)) return 'HELD';
  if (idempotent) return undefined;
  if (run.state === 'UNCERTAIN') return 'UNCERTAIN';
  return attempts.some(({ incomplete }) => incomplete) ? 'INCOMPLETE' : undefined;
}

/** Replicas that skip for a leader do not use up the attempts that are left for it. */
export const hasRoomToStart = ({ attemptCount, unusedAttempts }: Run): boolean =>
  attemptCount - unusedAttempts < MAX_ATTEMPTS && attemptCount < MAX_STORED_ATTEMPTS;

/** Starts an attempt, or says why it is refused. The caller must apply `lapseLeases` first. */
export function start(
  evidence: Evidence,
  request: StartRequest,
  now: Instant,
): { status: StartStatus; evidence: Evidence } {
  const { run } = evidence;
  const { key, guarded, idempotent, revision, snapshot, startedAt, hasTimes } = request;
  const existing = attemptWithKey(evidence, key);
  // A worker repeats a start when the response was lost. Its work has not begun, so a guarded start
  // is still refused if the run has succeeded in the meantime.
  const stillRunning = existing?.state === 'RUNNING' && run.state !== 'SUCCEEDED';
  if (existing && (stillRunning || !guarded)) return { status: 'STARTED', evidence };

  if (guarded) {
    const status = reasonToRefuse(evidence, request);
    if (status) {
      // A run is excused if the ledger itself halted its work, unless it had already been missed.
      const wasMissed = !request.opensRun && healthOf(run, now) !== 'PENDING';
      const excused = status === 'HALTED' && run.excuse === null && !wasMissed;
      const refused = { ...run, refusedStarts: run.refusedStarts + 1 };
      return {
        status,
        evidence: { ...evidence, run: excused ? withExcuse(refused, 'ROLLED_BACK') : refused },
      };
    }
    if (existing) {
      throw conflict('This attemptKey belongs to an attempt that has ended. Use a new attemptKey.');
    }
    requireSameValue(run, 'snapshot', snapshot, run.snapshot);
    if (revision !== request.currentRevision) {
      requireSameValue(run, 'revision', revision, run.pinnedRevision);
    }
  }
  if (!hasRoomToStart(run)) {
    throw badInput(`${run.id} has reached the limit of ${MAX_ATTEMPTS} attempts for one run.`);
  }

  const { lease } = evidence.jobVersion;
  const attempt = nextAttempt(evidence, {
    ...{ key, guarded, idempotent, revision, snapshot, startedAt, hasTimes },
    ...{ lease, leaseExpiresAt: now + lease, recordedAt: now },
  });
  return { status: 'STARTED', evidence: withAttempt(evidence, attempt) };
}
