// Every real miss or failure outside a pause or the job's tolerance is covered by a message.
import type { CheckContext } from '../check-context.ts';
import type { Alert, Thread } from '../inbox.ts';
import { didSettle, endOf } from './execution.ts';
import { wantedVersions } from './owed-work.ts';
import { type Trouble, troublesOf } from './troubles.ts';

export function checkMessages({ world, history, reality, inbox, eventually }: CheckContext) {
  const judged = new Set<string>();
  let faultsStoppedAt = Infinity;

  world.on('faultsStopped', () => (faultsStoppedAt = world.now));

  /** A success is no recovery if a later window had been decided when it arrived. */
  const wasOvertaken = (job: string, cohort: string, window: number, arrivedAt: number) =>
    [...history.decisions.values()].some(
      ({ runId, observedAt }) =>
        runId.startsWith(`${job}/${cohort}/`) &&
        Date.parse(runId.split('/')[2]!) > window &&
        observedAt <= arrivedAt,
    );

  function isCoveredBy(
    { job, alerts, resolvedAt }: Thread,
    trouble: Trouble,
    all: readonly Trouble[],
  ) {
    const { cohort, since, at, knowableAt } = trouble;
    const windowIn = ({ cohorts }: Alert) =>
      Date.parse(cohorts.find((each) => each.cohort === cohort)?.window ?? '');
    if (alerts.some((alert) => windowIn(alert) === trouble.window)) return true;
    const recoveries = reality.executionsOf(job, cohort).filter(didSettle);

    // An incident that was resolved earlier covers the trouble only if later work had been done.
    const isOutdated = recoveries.some(
      (each) =>
        reality.endsOf(each).earliest <= resolvedAt &&
        Math.max(reality.endsOf(each).latest, each.window ?? 0) > since,
    );
    if (resolvedAt < at && !isOutdated) return false;

    // A message that comes much later is about some other trouble.
    const dueBy = inbox.dueBy(job, knowableAt);
    const relevant = alerts.filter(
      (alert) => alert.at <= dueBy && (alert.hasMore || windowIn(alert)),
    );
    const last = relevant.at(-1);
    if (!last) return false;
    // A cohort that keeps flapping is reported at most once in ten minutes.
    if (last.at >= since || new Set(relevant.map(windowIn)).size > 1) return true;

    // An earlier message still stands, unless the cohort has recovered in between.
    const failingSince = Math.max(...all.map((each) => (each.since < since ? each.since : 0)));
    return !recoveries.some((each) => {
      const window = each.window ?? endOf(each);
      const isBetween = window >= Math.max(failingSince, windowIn(last) || 0) && window < since;
      // While the ledger's time has stopped, it takes a report for one of an earlier window.
      const wasHeard = reality
        .heardOf(each)
        .some(
          ({ kind, arrivedAt }) =>
            kind === 'complete' &&
            arrivedAt >= window &&
            arrivedAt < since &&
            !wasOvertaken(job, cohort, window, arrivedAt),
        );
      return each.outcome === 'committed' && each.call.calledAt > last.at && isBetween && wasHeard;
    });
  }

  eventually('Reality: every miss and failure is covered by a message', () => {
    const lastDeadline = faultsStoppedAt + Math.max(...history.versions.map(({ grace }) => grace));
    if (history.now < lastDeadline) return 'A deadline has yet to pass.';
    for (const job of new Set(history.versions.map((version) => version.job)))
      for (const cohort of wantedVersions(history, job).at(-1)!.cohorts) {
        const troubles = troublesOf(reality, job, cohort);
        for (const trouble of troubles) {
          const { description } = trouble;
          const isCovered =
            inbox.threadsOf(job).some((each) => isCoveredBy(each, trouble, troubles)) ||
            inbox.isListedBehind(job, trouble.since);
          if (!isCovered) return description;
          if (!judged.has(description)) world.recordJudgement('misses and failures');
          judged.add(description);
        }
      }
    return undefined;
  });
}
