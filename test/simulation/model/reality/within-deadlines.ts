// A `within` cohort is blamed when its period and its grace pass with no success, and no sooner.
import type { CheckContext } from '../check-context.ts';
import type { Run } from '../database-reader.ts';
import { describe, didSucceed, timeOf } from './execution.ts';
import { isMissed, owedWork } from './owed-work.ts';

export function checkWithinDeadlines({
  world,
  database,
  history,
  reality,
  check,
  eventually,
}: CheckContext) {
  eventually('Reality: a `within` miss has a breach that was due by its deadline', ({ runs }) => {
    // A worker that says there was nothing to do is believed, even after the deadline.
    const breaches = runs.filter(
      ({ id, excuse }) => history.decisions.has(id) || excuse === 'SKIPPED',
    );
    for (const job of new Set(history.versions.map((version) => version.job))) {
      const { within, cohorts } = history.currentVersion(job);
      for (const owed of within
        ? cohorts.flatMap((cohort) => owedWork(reality, job, cohort))
        : []) {
        const { cohort, opensAt, deadline } = owed;
        // A window that opened before a delayed success arrived keeps its later deadline.
        const heardAt = Math.max(
          ...reality
            .executionsOf(job, cohort)
            .filter((each) => didSucceed(each) && reality.endsOf(each).earliest <= opensAt)
            .map(
              (each) =>
                reality.heardOf(each).find(({ kind }) => kind === 'complete')?.arrivedAt ?? 0,
            ),
        );
        const isNoticed = breaches.some(
          (run) =>
            run.job === job &&
            run.cohort === cohort &&
            run.deadline > opensAt &&
            run.deadline <= deadline + (run.window <= heardAt ? within! : 0),
        );
        // Work that meets that later deadline leaves no breach.
        const metLaterDeadline = (run: Run) =>
          run.job === job &&
          run.cohort === cohort &&
          run.excuse === 'SUPERSEDED' &&
          run.window <= heardAt &&
          run.deadline <= deadline + within! &&
          reality.executionsOf(job, cohort).some((each) => {
            const { earliest } = reality.endsOf(each);
            return didSucceed(each) && earliest > deadline && earliest <= run.deadline;
          });
        if (!isNoticed && isMissed(history, owed) && !runs.some(metLaterDeadline))
          return `${job}/${cohort} did not succeed from ${timeOf(opensAt)} to ${timeOf(deadline)}`;
      }
    }
    return undefined;
  });

  world.on('changesCommitted', ({ decisions }) => {
    for (const { runId, finding } of decisions) {
      const run = database.run(runId)[0]!;
      if (history.versionOf(run).within === null) continue;
      const versions = history.versionsOf(run.job);
      check(
        run.deadline >= run.window + Math.min(...versions.map(({ grace }) => grace)),
        'Reality: a `within` run has its whole grace',
        run,
      );
      if (finding !== 'NOT_STARTED' || reality.wasAnnounced(run)) continue;

      const period = Math.min(...versions.map(({ within }) => within!));
      const recent = reality
        .executionsOf(run.job, run.cohort)
        .find(
          (execution) =>
            didSucceed(execution) &&
            reality.endsOf(execution).earliest > run.window - period &&
            reality
              .heardOf(execution)
              .some(({ kind, arrivedAt }) => kind === 'complete' && arrivedAt < run.deadline),
        );
      if (recent)
        check(false, 'Reality: a `within` cohort that succeeded in its period is not blamed', [
          run,
          describe(recent),
        ]);
    }
  });
}
