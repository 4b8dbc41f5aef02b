import { bindApi, type Api } from './bind-api.ts';
import { events, type EventsOptions, type LedgerEvent } from './feed/events.ts';
import { overdueRuns, type FeedOptions, type OverdueRun } from './feed/overdue-runs.ts';
import { gate, type Gate } from './gate.ts';
import type {
  GuardedOptions,
  GuardedRunHandle,
  ReportOptions,
  ReportResult,
  Work,
} from './report/options.ts';
import { reportCohorts, type CohortResult, type CohortsOptions } from './report/report-cohorts.ts';
import { report } from './report/report.ts';
import type { Runtime } from './runtime.ts';
import { flush, type Flushed, type FlushOptions } from './spool/flush.ts';
import { connect, type LedgerOptions } from './transport/connect.ts';

export interface Ledger extends Api {
  /** Runs the work and records how it ended. The work's own error is rethrown as it is. */
  report: {
    <T>(options: GuardedOptions, work: Work<T, GuardedRunHandle>): Promise<ReportResult<T>>;
    <T>(job: string | ReportOptions, work: Work<T>): Promise<ReportResult<T>>;
  };
  /** Runs the work for each cohort of one pinned window. One that fails stops no other. */
  reportCohorts: <T>(
    job: string | CohortsOptions,
    work: Work<T, GuardedRunHandle>,
  ) => Promise<CohortResult<T>[]>;
  /** Whether a rollout may go on. It never throws: no answer reads as FREEZE. */
  gate: (experiment: string, cohort?: string) => Promise<Gate>;
  /** One item for each decision. It resumes by itself after a break. */
  overdueRuns: (options?: FeedOptions) => AsyncGenerator<OverdueRun, void>;
  /** The ledger's events, in order. It resumes by itself after a break. */
  events: (options?: EventsOptions) => AsyncGenerator<LedgerEvent, void>;
  /** Sends the reports that were kept for this ledger. It throws if the ledger takes none. */
  flush: (options?: FlushOptions) => Promise<Flushed>;
}

/** The one place where the SDK is given its time, randomness, network and disk. */
export function openLedger(options: LedgerOptions, runtime: Runtime): Ledger {
  const connection = connect(options, runtime);
  return {
    ...bindApi(connection),
    report: <T>(job: string | ReportOptions, work: Work<T, GuardedRunHandle>) =>
      report(connection, job, work as Work<T>),
    reportCohorts: (job, work) => reportCohorts(connection, job, work),
    gate: (experiment, cohort) => gate(connection, experiment, cohort),
    overdueRuns: (feed) => overdueRuns(connection, feed),
    events: (feed) => events(connection, feed),
    flush: (which) => flush(connection, which),
  };
}
