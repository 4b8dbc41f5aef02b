// Promise 3: a deadline never moves once its window has opened.
import type { Model } from './model.ts';

export function checkDeadlines({ world, history, check }: Model) {
  const deadlines = new Map<string, number>();

  world.on('wrote', ({ versions }) => {
    for (const version of versions)
      check(
        version.createdAt >= history.now,
        '3. An edit is not dated before open windows',
        version,
      );
  });

  world.on('audited', ({ runs }) => {
    for (const run of runs) {
      if (run.window > history.now) continue;
      const first = deadlines.get(run.id);
      deadlines.set(run.id, run.deadline);
      if (first !== undefined) {
        check(run.deadline === first, '3. An open window keeps its deadline', [first, run]);
        continue;
      }
      // A report may also make a run that no version expected.
      const version = history.governing(run.job, run.window);
      if (
        version?.period &&
        run.window % version.period === 0 &&
        version.cohorts.includes(run.cohort)
      )
        check(
          run.deadline === run.window + version.grace,
          '3. A window has the grace of its time',
          [run, version],
        );
    }
  });
}
