// Promise 4: every breach gets exactly one decision, and nothing is decided before its deadline.
import { isOnTime } from './history.ts';
import type { Model } from './model.ts';

/** How long a watchdog in good health may take over a breach. */
const LAG = 1500;

export function checkDecisions({ world, books, history, check, eventually }: Model) {
  /** When the ledger first heard of each run's success, if it went on to acknowledge it. */
  const completedAt = new Map<string, number>();

  world.on('acknowledged', ({ kind, arrivedAt }, { runId }) => {
    if (kind !== 'complete' || completedAt.has(runId!)) return;
    completedAt.set(runId!, arrivedAt);
    const [run] = books.run(runId);
    if (run && arrivedAt < run.deadline && history.now < run.deadline)
      check(isOnTime(run), '4. A success heard in time is on time', run);
  });

  world.on('wrote', ({ decisions }) => {
    for (const decision of decisions) {
      const run = books.run(decision.runId)[0]!;
      const evidence = { decision, run };
      check(!history.decisions.has(run.id), '4. A run is decided once', evidence);
      check(history.now >= run.deadline, '4. Nothing is decided early', evidence);
      const wasInTime = (completedAt.get(run.id) ?? Infinity) < run.deadline;
      check(!wasInTime, '4. A success heard in time is no breach', evidence);
    }
  });

  world.on('audited', ({ decisions }) => {
    const [stored, seen] = [decisions, [...history.decisions.values()]];
    check(
      JSON.stringify(stored) === JSON.stringify(seen),
      '4. A decision is never rewritten',
      stored,
    );
  });

  eventually('4. Every breach is decided', ({ runs }) =>
    runs.find(
      (run) =>
        run.deadline < history.now - LAG &&
        run.excuse === null &&
        !isOnTime(run) &&
        !history.decisions.has(run.id),
    ),
  );
}
