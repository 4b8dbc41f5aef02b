import type { World } from '../world/world.ts';
import type { DatabaseReader } from './database-reader.ts';
import type { History, Interval } from './history.ts';

/** docs/incidents.md lets a message wait for five seconds, and the ledger looks once a second. */
const MAX_GROUPING_DELAY_MS = 6000;
/** The further time for which a job's message may wait for its upstream's, or for it to catch up. */
const MAX_UPSTREAM_DELAY_MS = 20_000;
/** docs/guarantees.md lets a breach wait this long for another server's heartbeat. */
const MAX_HEARTBEAT_WAIT_MS = 2000;

/** What a person has read about one incident. */
export interface Thread {
  readonly job: string;
  readonly alerts: Alert[];
  /** The jobs that it names as being in trouble because of this one. */
  readonly jobsBehind: Set<string>;
  resolvedAt: number;
}

export interface Alert {
  readonly at: number;
  /** The cohorts whose work it is about. */
  readonly cohorts: readonly { readonly cohort: string; readonly window: string }[];
  /** The cohorts whose fallback it says has failed. */
  readonly failedFallbacks: readonly string[];
  readonly jobsBehind: readonly string[];
  /** Whether it says that there are more cohorts than it names. */
  readonly hasMore: boolean;
}

function toAlert(at: number, data: object): Alert {
  const { cohorts, cohortCount, jobsBehind } = data as Record<'cohorts' | 'jobsBehind', any[]> & {
    cohortCount: number;
  };
  const hasFailedFallback = ({ warnings }: { warnings: { kind: string }[] }) =>
    warnings.some(({ kind }) => kind === 'FALLBACK_FAILED');
  return {
    at,
    cohorts: cohorts.filter(({ onlyWarnings }) => !onlyWarnings),
    failedFallbacks: cohorts.filter(hasFailedFallback).map(({ cohort }) => cohort as string),
    jobsBehind: jobsBehind.map(({ job }) => job as string),
    hasMore: cohortCount > cohorts.length,
  };
}

/** The messages about incidents that the first channel has received. */
export class Inbox {
  private readonly threads = new Map<string, Thread>();
  /** The times at which the ledger told a watchdog that no breach was waiting. */
  private readonly allClear: number[] = [];
  /** The periods in which a breach was past its deadline, and rightly not yet offered to a watchdog. */
  private readonly waits: (Interval & { readonly job: string })[] = [];

  constructor(
    world: World,
    database: DatabaseReader,
    private readonly history: History,
  ) {
    world.on('replySent', ({ request }, { body }) => {
      if (!request.body.includes('"operationName":"DueRuns"')) return;
      if (JSON.parse(body).data?.dueRuns.runs.length === 0) this.allClear.push(history.now);
    });
    world.on('changesCommitted', ({ decisions }) => {
      for (const { runId, observedAt } of decisions) {
        const { job, window, deadline } = database.run(runId)[0]!;
        // docs/decisions.md adds up to a quarter of the grace, for a report in flight.
        const dueAt = deadline + (deadline - window) / 4 + MAX_HEARTBEAT_WAIT_MS;
        this.waits.push({ job, startedAt: deadline, endedAt: Math.min(observedAt, dueAt) });
      }
    });
    world.on('messageReceived', (channel, { type, thread: name, timestamp, data }) => {
      if (channel !== 'channel-0' || !type.startsWith('incident.')) return;
      const { job, jobsBehind } = data as any;
      if (!this.threads.has(name))
        this.threads.set(name, { job, alerts: [], jobsBehind: new Set(), resolvedAt: Infinity });
      const thread = this.threads.get(name)!;
      for (const each of jobsBehind) thread.jobsBehind.add(each.job);
      const at = Date.parse(timestamp);
      if (type === 'incident.resolved') thread.resolvedAt = at;
      else thread.alerts.push(toAlert(at, data));
    });
  }

  threadsOf(job: string | undefined) {
    return [...this.threads.values()].filter((thread) => thread.job === job);
  }

  /** The latest time for a message about something that the ledger could know of at `knowableAt`. */
  dueBy(job: string, knowableAt: number) {
    const mayWait = this.history.upstreamOf(job) !== undefined;
    const delay = MAX_GROUPING_DELAY_MS + (mayWait ? MAX_UPSTREAM_DELAY_MS : 0);
    return this.nextAllClear(job, this.nextAllClear(job, knowableAt) + delay);
  }

  /** Whether an incident of the job's upstream names the job, and was open at that time or just before. */
  isListedBehind(job: string, at: number) {
    const catchUpMs = Math.max(MAX_GROUPING_DELAY_MS, this.history.currentVersion(job).grace);
    return this.threadsOf(this.history.upstreamOf(job)).some(
      ({ jobsBehind, resolvedAt }) => jobsBehind.has(job) && resolvedAt + catchUpMs >= at,
    );
  }

  /** Time passes for this purpose only while the ledger is up and a watchdog is in touch with it. */
  private nextAllClear(job: string, after: number) {
    const isWaiting = (at: number) =>
      this.waits.some((each) => each.job === job && each.startedAt <= at && at < each.endedAt);
    return this.allClear.find((at) => at > after && !isWaiting(at)) ?? Infinity;
  }
}
