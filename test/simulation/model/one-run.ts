// Promise 2: one run for each job, cohort and window, however often it is reported.
import { touches } from './history.ts';
import type { Model } from './model.ts';

/** How long the planner may take to write a window. */
const LAG = 1000;

const idOf = (job: string, cohort: string, window: number) => `${job} ${cohort} ${window}`;

export function checkOneRun({ world, books, history, check, eventually }: Model) {
  const runOfKey = new Map<string, string>();

  world.on('acknowledged', (report, { runId, status = 'STARTED' }) => {
    if (!runId || status !== 'STARTED') return;
    const first = runOfKey.get(report.key) ?? runId;
    check(first === runId, '2. An attempt stays with its run', [first, runId]);
    runOfKey.set(report.key, first);
  });

  world.on('audited', ({ runs, attempts }) => {
    const distinct = new Set(runs.map(({ job, cohort, window }) => idOf(job, cohort, window)));
    check(distinct.size === runs.length, '2. No run is there twice', runs.length);
    const keys = new Set(attempts.map(({ key }) => key));
    check(keys.size === attempts.length, '2. A key makes one attempt', attempts.length);
  });

  eventually('2. Every window has a run for each cohort', ({ runs }) => {
    const written = new Set(runs.map(({ job, cohort, window }) => idOf(job, cohort, window)));
    for (const { job, version, createdAt, period, cohorts } of history.versions) {
      if (period === null) continue;
      const until = Math.min(
        history.versionsOf(job)[version]?.createdAt ?? Infinity,
        history.now - LAG,
      );
      for (let at = createdAt - (createdAt % period) + period; at <= until; at += period) {
        const cohort = cohorts.find((each) => !written.has(idOf(job, each, at)));
        if (cohort) return { job, cohort, window: new Date(at) };
      }
    }
    return undefined;
  });

  eventually(
    '2. With no fixed phase, silence opens a window within the period',
    ({ runs, attempts }) => {
      const outages = books.outages();
      const interruptions = [
        ...history.holds.map(({ endedAt }) => endedAt ?? 0),
        ...books.pauses().map(({ endsAt }) => endsAt),
        ...outages.map(({ endedAt }) => endedAt),
      ];
      return runs.find((run) => {
        // Of the windows that a long outage swallowed, only the newest are written.
        const isLost = outages.some((outage) => touches(outage, run));
        if (history.policyOf(run).within === null || isLost) return false;
        const versions = history.versionsOf(run.job);
        if (run.window < versions[0]!.createdAt) return false; // Only a report can have opened it.
        const own = (id: string) => id.startsWith(`${run.job}/${run.cohort}/`);
        const earlier = runs.filter(({ id, window }) => own(id) && window < run.window);
        const restarts = [
          ...interruptions,
          ...versions.map(({ createdAt }) => createdAt),
          ...earlier.map(({ window }) => window),
          ...attempts.map(({ runId, finishedAt }) => (own(runId) ? (finishedAt ?? 0) : 0)),
        ];
        const since = Math.max(...restarts.filter((at) => at < run.window));
        return earlier.length > 0 && versions.every(({ within }) => run.window - since > within!);
      });
    },
  );
}
