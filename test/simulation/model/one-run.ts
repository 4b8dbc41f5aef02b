// Guarantee 2: one run for each job, cohort and window, however often it is reported.
import type { CheckContext } from './check-context.ts';
import { isPermission } from './events.ts';

/** How long the planner may take to write a window. */
const MAX_PLANNING_LAG_MS = 1000;

const idOf = (job: string, cohort: string, window: number) => `${job} ${cohort} ${window}`;

export function checkOneRun({ world, history, check, eventually }: CheckContext) {
  const runOfKey = new Map<string, string>();

  world.on('reportAcknowledged', (report, { runId, status = 'STARTED' }) => {
    if (!runId || !report.key || !isPermission({ status })) return;
    const first = runOfKey.get(report.key) ?? runId;
    check(first === runId, '2. An attempt stays with its run', [first, runId]);
    runOfKey.set(report.key, first);
  });

  world.on('snapshotTaken', ({ runs, attempts }) => {
    const distinct = new Set(runs.map(({ job, cohort, window }) => idOf(job, cohort, window)));
    check(distinct.size === runs.length, '2. No run is stored twice', runs.length);
    const keys = new Set(attempts.map(({ key }) => key));
    check(keys.size === attempts.length, '2. An attempt key has one attempt', attempts.length);
  });

  eventually('2. Every window has a run for each cohort', ({ runs }) => {
    const written = new Set(runs.map(({ job, cohort, window }) => idOf(job, cohort, window)));
    for (const { job, version, createdAt, period, cohorts } of history.versions) {
      if (period === null) continue;
      const until = Math.min(
        history.versionsOf(job)[version]?.createdAt ?? Infinity,
        history.now - MAX_PLANNING_LAG_MS,
      );
      for (let at = createdAt - (createdAt % period) + period; at <= until; at += period) {
        const cohort = cohorts.find((each) => !written.has(idOf(job, each, at)));
        if (cohort) return { job, cohort, window: new Date(at) };
      }
    }
    return undefined;
  });
}
