import type { World } from '../../world/world.ts';
import { type Execution, isPermission, type Receipt, type Report } from '../events.ts';
import type { History } from '../history.ts';
import { didCommit, endOf } from './execution.ts';

/** Times are rounded to milliseconds on their way to the ledger. */
const ROUNDING_MS = 2;

/** Someone looked in the workers' data store for a run's commit, and found none. */
export interface EmptyLookUp {
  readonly job: string;
  readonly cohort: string;
  readonly window: number;
  readonly isFallback: boolean;
  readonly at: number;
}

interface CohortRecord {
  readonly executions: Execution[];
  readonly fallbacks: Execution[];
  readonly reports: Report[];
}

/** What the workers really did, and which of their words really reached the ledger. */
export class Reality {
  /** Of both work and fallbacks. */
  readonly executions: Execution[] = [];
  /** Every report that reached a server, in order of arrival. */
  readonly reports: Report[] = [];
  readonly emptyLookUps: EmptyLookUp[] = [];

  private readonly cohorts = new Map<string, CohortRecord>();
  private readonly announcements = new Set<string>();
  private readonly lastArrivals = new Map<string, number>();
  private readonly acknowledged = new WeakMap<Report, Receipt>();
  private readonly fallbackKeys = new Set<string | undefined>();

  constructor(
    private readonly world: World,
    readonly history: History,
  ) {
    world.on('workStarted', (execution) => {
      this.executions.push(execution);
      const { executions, fallbacks } = this.recordOf(execution.job, execution.cohort);
      (execution.isFallback ? fallbacks : executions).push(execution);
    });
    world.on('reportArrived', (report) => {
      this.reports.push(report);
      this.lastArrivals.set(report.job, world.now);
      this.recordOf(report.job, report.cohort!).reports.push(report);
    });
    world.on('reportAcknowledged', (report, receipt) => {
      this.acknowledged.set(report, receipt);
      if (receipt.status === 'FALLBACK') this.fallbackKeys.add(report.key);
    });
    world.on('requestArrived', ({ request: { body } }) => {
      if (!body.includes('"operationName":"ExpectWindow"')) return;
      const { job } = JSON.parse(body).variables.input;
      this.announcements.add(`${job} ${Math.max(history.now, Date.now())}`);
    });
  }

  /** `reportCohorts` announces a `within` window, whose work is then owed however recent the last was. */
  wasAnnounced({ job, window }: { job: string; window: number }) {
    return this.announcements.has(`${job} ${window}`);
  }

  /** Whether a report for this job has just arrived, and so may share the present commit. */
  isReportPending(job: string) {
    return this.lastArrivals.get(job) === this.world.now;
  }

  /** Of the work alone. So no check of a gate, a trial, a hold or a miss gives a fallback any credit. */
  executionsOf(job: string, cohort: string): readonly Execution[] {
    return this.recordOf(job, cohort).executions;
  }

  fallbacksOf(job: string, cohort: string): readonly Execution[] {
    return this.recordOf(job, cohort).fallbacks;
  }

  /** Whether the ledger told the worker of this attempt to run its fallback. */
  isFallbackAttempt(key: string | undefined) {
    return this.fallbackKeys.has(key);
  }

  /** Looks in the workers' data store, as `verify` and the operator do. */
  lookUpCommit(job: string, cohort: string, window: number, isFallback: boolean) {
    const commit = (
      isFallback ? this.fallbacksOf(job, cohort) : this.executionsOf(job, cohort)
    ).find(
      (execution) =>
        execution.window === window && didCommit(execution) && endOf(execution) <= this.world.now,
    );
    if (!commit) this.emptyLookUps.push({ job, cohort, window, isFallback, at: this.world.now });
    return commit;
  }

  /** The reports about this execution that the ledger has acknowledged, in order of arrival. */
  heardOf(execution: Execution) {
    return this.reportsAbout(execution).filter((report) => this.acknowledged.has(report));
  }

  /** The first arrival of the start whose answer let this guarded execution begin. */
  startOf(execution: Execution) {
    const starts = this.reportsAbout(execution).filter(({ kind }) => kind === 'start');
    const window = new Date(execution.window!).toISOString();
    const granted = starts.findLast((each) => {
      const receipt = this.acknowledged.get(each) ?? {};
      return isPermission(receipt) && receipt.runId!.endsWith(window);
    });
    return starts.find(({ key }) => key === granted?.key);
  }

  /** Whether the ledger told this work to stop, because its cohort was rolled back. */
  wasHalted(execution: Execution) {
    const keys = this.reportsAbout(execution).map(({ key }) => key);
    return this.recordOf(execution.job, execution.cohort).reports.some(
      (report) => keys.includes(report.key) && this.acknowledged.get(report)?.halted,
    );
  }

  /**
   * How much earlier and later than the truth the ledger may date this execution. It cannot know
   * how long a request was in transit, or that its own clock is wrong.
   */
  errorOf(execution: Execution) {
    let [early, late] = [0, 0];
    for (const { earliestArrival, arrivedAt, sentAt } of this.reportsAbout(execution)) {
      early = Math.min(early, earliestArrival - sentAt);
      late = Math.max(late, arrivedAt - sentAt);
    }
    return { early: early - ROUNDING_MS, late: late + ROUNDING_MS };
  }

  /** The earliest and the latest time that the ledger may give to the end of the work. */
  endsOf(execution: Execution) {
    const { early, late } = this.errorOf(execution);
    return { earliest: endOf(execution) + early, latest: endOf(execution) + late };
  }

  /** A report with no counts is recognised by its machine, and by the start time that it gives. */
  private reportsAbout({ serial, job, cohort, call, beganAt, isFallback }: Execution) {
    return this.recordOf(job, cohort).reports.filter(
      ({ sender, key, startedAt = NaN, serial: named = serial }) =>
        named === serial &&
        this.fallbackKeys.has(key) === isFallback &&
        sender.machine === call.process.machine &&
        startedAt >= call.calledAt - ROUNDING_MS &&
        startedAt <= beganAt + ROUNDING_MS,
    );
  }

  private recordOf(job: string, cohort: string) {
    const key = `${job} ${cohort}`;
    if (!this.cohorts.has(key))
      this.cohorts.set(key, { executions: [], fallbacks: [], reports: [] });
    return this.cohorts.get(key)!;
  }
}
