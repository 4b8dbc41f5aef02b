// Guarantee 4: every breach gets exactly one decision, and nothing is decided before its deadline.
import type { CheckContext } from './check-context.ts';
import { isOnTime } from './history.ts';

/** How long a healthy watchdog may take to decide a breach. */
const MAX_DECISION_LAG_MS = 1500;

const FINDING_BY_STATE: Record<string, string> = {
  SCHEDULED: 'NOT_STARTED',
  SKIPPED: 'NOT_STARTED',
  RUNNING: 'UNFINISHED',
  UNCERTAIN: 'UNFINISHED',
  FAILED: 'FAILED',
  SUCCEEDED: 'FINISHED_LATE',
};

export function checkDecisions(context: CheckContext) {
  const { world, database, history, reality, watchdogReads, check, eventually } = context;
  /** For each run, when its first acknowledged success report arrived at the ledger. */
  const completedAt = new Map<string, number>();

  world.on('reportAcknowledged', ({ kind, key, isShort, arrivedAt }, { runId }) => {
    if (reality.isFallbackAttempt(key)) return;
    if (kind !== 'complete' || isShort || !runId || completedAt.has(runId)) return;
    completedAt.set(runId, arrivedAt);
    const [run] = database.run(runId);
    if (run && arrivedAt < run.deadline && history.now < run.deadline)
      check(isOnTime(run), '4. A success reported before the deadline is on time', run);
  });

  world.on('changesCommitted', ({ decisions }) => {
    for (const decision of decisions) {
      const run = database.run(decision.runId)[0]!;
      const evidence = { decision, run };
      check(!history.decisions.has(run.id), '4. A run is decided once', evidence);
      check(history.now >= run.deadline, '4. Nothing is decided early', evidence);
      const { finding, observedState } = decision;
      const wasRead = watchdogReads.of(run.id).some((read) => read.state === observedState);
      check(
        wasRead && finding === FINDING_BY_STATE[observedState],
        '4. A finding describes the state that the watchdog read',
        evidence,
      );
      const wasInTime = (completedAt.get(run.id) ?? Infinity) < run.deadline;
      check(!wasInTime, '4. A success reported before the deadline is not a breach', evidence);
      const wasStopped =
        history.wasPaused(run.job, run.window, run.deadline) ||
        history
          .rollbacksDuring(run)
          .some((hold) => !history.wasWithdrawn(hold) || hold.endedAt! >= run.deadline);
      check(!wasStopped, '4. Work that was paused or rolled back is not a breach', evidence);
    }
  });

  world.on('snapshotTaken', ({ decisions }) => {
    const [stored, seen] = [decisions, [...history.decisions.values()]];
    check(
      JSON.stringify(stored) === JSON.stringify(seen),
      '4. A decision is never rewritten',
      stored,
    );
  });

  eventually(
    '4. Every breach is decided',
    ({ runs }) =>
      runs.find(
        (run) =>
          run.deadline < history.now - MAX_DECISION_LAG_MS &&
          run.excuse === null &&
          !isOnTime(run) &&
          !history.decisions.has(run.id),
      ),
    'without a resume',
  );
}
