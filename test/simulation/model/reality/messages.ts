// Every real miss or failure outside a pause or the job's tolerance is covered by a message.
import type { CheckContext } from '../check-context.ts';
import { didSettle, endOf } from './execution.ts';
import { wantedVersions } from './owed-work.ts';
import { type Trouble, troublesOf } from './troubles.ts';

/** docs/incidents.md lets a message wait for five seconds, and the ledger looks once a second. */
const MAX_GROUPING_DELAY_MS = 6000;

/** What a person has read about one incident. */
interface Thread {
  readonly job: string;
  readonly alerts: Alert[];
  resolvedAt: number;
}

interface Alert {
  readonly at: number;
  readonly cohorts: readonly { readonly cohort: string; readonly window: string }[];
  /** Whether it says that there are more cohorts than it names. */
  readonly hasMore: boolean;
}

export function checkMessages({ world, history, reality, eventually }: CheckContext) {
  const threads = new Map<string, Thread>();
  /** The times at which the ledger told a watchdog that no breach was waiting. */
  const allClear: number[] = [];
  const judged = new Set<string>();
  let faultsStoppedAt = Infinity;

  world.on('faultsStopped', () => (faultsStoppedAt = world.now));
  world.on('replySent', ({ request }, { body }) => {
    if (!request.body.includes('"operationName":"DueRuns"')) return;
    if (JSON.parse(body).data?.dueRuns.runs.length === 0) allClear.push(history.now);
  });
  world.on('messageReceived', (channel, { type, thread: name, timestamp, data }) => {
    if (channel !== 'channel-0' || !type.startsWith('incident.')) return;
    const { job, cohorts, cohortCount } = data as any;
    const thread: Thread = threads.get(name) ?? { job, alerts: [], resolvedAt: Infinity };
    threads.set(name, thread);
    const at = Date.parse(timestamp);
    if (type === 'incident.resolved') thread.resolvedAt = at;
    else thread.alerts.push({ at, cohorts, hasMore: cohortCount > cohorts.length });
  });

  /** Time passes for this purpose only while the ledger is up and a watchdog is in touch with it. */
  const nextAllClear = (after: number) => allClear.find((at) => at > after) ?? Infinity;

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
    if (job !== trouble.job) return false;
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
    const dueBy = nextAllClear(nextAllClear(knowableAt) + MAX_GROUPING_DELAY_MS);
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
          if (![...threads.values()].some((each) => isCoveredBy(each, trouble, troubles)))
            return description;
          if (!judged.has(description)) world.recordJudgement('misses and failures');
          judged.add(description);
        }
      }
    return undefined;
  });
}
