// The other half of promise 4: an excuse without a cause hides a breach, and a cause without its
// excuse makes one up.
import type { Run } from './books.ts';
import type { Model } from './model.ts';

export function checkExcuses({ world, books, history, check }: Model) {
  const skipped = new Set<string>();
  const checked = new Set<string>();

  const wasPaused = (run: Run) =>
    books
      .pauses()
      .some(
        ({ jobs, startsAt, endsAt }) =>
          jobs === run.job && startsAt < run.deadline && endsAt > run.window,
      );

  const wasRolledBack = (run: Run, from: number) =>
    history
      .holdsOn(run)
      .some(
        ({ signal, startedAt, endedAt }) =>
          signal === 'ROLLBACK' && startedAt < run.deadline && (endedAt ?? Infinity) > from,
      );

  const wasExpected = ({ job, cohort, window }: Run) => {
    const version = history.governing(job, window);
    return version?.cohorts.includes(cohort) && version.period && window % version.period === 0;
  };

  const causes: Record<string, (run: Run) => unknown> = {
    PAUSED: wasPaused,
    ROLLED_BACK: (run) => wasRolledBack(run, run.opensAt - 1),
    SKIPPED: ({ job }) => skipped.has(job),
    REMOVED: ({ job, cohort, deadline }) =>
      history
        .versionsOf(job)
        .some(({ cohorts, createdAt }) => createdAt < deadline && !cohorts.includes(cohort)),
    RESCHEDULED: (run) => !wasExpected(run),
    PREDATES_JOB: (run) => !wasExpected(run),
    SUPERSEDED: (run) => history.policyOf(run).within,
  };

  world.on('heard', ({ kind, job }) => kind === 'skip' && skipped.add(job));

  world.on('audited', ({ runs }) => {
    for (const run of runs) {
      if (run.excuse === null || run.deadline > history.now || checked.has(run.id)) continue;
      checked.add(run.id);
      check(causes[run.excuse]?.(run), '4. An excuse has a cause', run);
    }
  });

  world.on('wrote', ({ decisions }) => {
    for (const { runId } of decisions) {
      const run = books.run(runId)[0]!;
      const isOwed = !wasPaused(run) && !wasRolledBack(run, run.window);
      check(isOwed, '4. What is not owed is not decided', run);
    }
  });
}
