import { hasReportedFailure } from '@runledger/rules';
import { statusOf } from '../runs/attempt.ts';
import { type Evidence, nextAttempt, withAttempt } from '../runs/evidence.ts';
import { hasRoomToStart } from '../runs/start.ts';
import type { Instant } from '../shared/instant.ts';

/**
 * A run whose worker had reported a failure or a timeout when the backup was taken may have
 * succeeded afterwards. This adds an UNCERTAIN attempt in place of any lost ones, so that the run
 * counts as silent, and the restore's outage explains it.
 */
export function markUncertainAfterRestore(evidence: Evidence, key: string, now: Instant): Evidence {
  const { run, jobVersion } = evidence;
  // A timeout already stops guarded work from being repeated, so it matters only for a rollback.
  const isAtRisk = run.state === 'FAILED' || jobVersion.experiment !== null;
  if (!hasReportedFailure(run) || !isAtRisk || !hasRoomToStart(run)) return evidence;
  const guarded = evidence.attempts.some((attempt) => attempt.guarded);
  return withAttempt(
    evidence,
    nextAttempt(evidence, {
      ...{ key, guarded, startedAt: null, recordedAt: now },
      // No worker has given up, so `willRetry` leaves any incident to the run's deadline.
      ...statusOf('UNCERTAIN', { errorCode: 'LOST_IN_RESTORE', willRetry: true }),
    }),
  );
}
