import { openLedger, type Ledger } from './open-ledger.ts';
import type { GuardedOptions, GuardedRunHandle, ReportOptions, Work } from './report/options.ts';
import { systemRuntime } from './runtime.ts';
import type { LedgerOptions } from './transport/connect.ts';

export {
  LedgerRefusedError,
  LedgerUnavailableError,
  RunTimeoutError,
  RunUncertainError,
} from './errors.ts';

export type { Job, Run, RunPage } from './bind-api.ts';
export type { EventsOptions, LedgerEvent } from './feed/events.ts';
export type { FeedOptions, OverdueRun } from './feed/overdue-runs.ts';
export type { Gate } from './gate.ts';
export type {
  Action,
  DecisionFragment as Decision,
  EventType,
  Finding,
  Health,
  JobInput,
  Mode,
  RunState,
  Scheduler,
  Signal,
} from './generated/graphql.ts';
export type {
  Commit,
  Counts,
  GuardedOptions,
  GuardedRunHandle,
  ReportOptions,
  ReportResult,
  RunHandle,
  RunIdentity,
  Verify,
  Work,
} from './report/options.ts';
export type { CohortResult, CohortsOptions } from './report/report-cohorts.ts';
export type { Flushed, FlushOptions } from './spool/flush.ts';
export type { RequestOptions } from './transport/request.ts';
export type { Ledger, LedgerOptions };

/** A client of one ledger. It opens nothing until it is used, and needs no closing. */
export function createLedger(options: LedgerOptions = {}): Ledger {
  return openLedger(options, systemRuntime);
}

// These read RUNLEDGER_URL and RUNLEDGER_KEY when they are called, not when they are imported.

/** Runs the work and records how it ended. The work's own error is rethrown as it is. */
export const report: Ledger['report'] = <T>(
  job: string | ReportOptions,
  work: Work<T, GuardedRunHandle>,
) => createLedger().report(job as GuardedOptions, work);

/** Runs the work for each cohort of one pinned window. One that fails stops no other. */
export const reportCohorts: Ledger['reportCohorts'] = (job, work) =>
  createLedger().reportCohorts(job, work);

/** Whether a rollout may go on. It never throws: no answer reads as FREEZE. */
export const gate: Ledger['gate'] = (experiment, cohort) => createLedger().gate(experiment, cohort);

/** One item for each decision. It resumes by itself after a break. */
export const overdueRuns: Ledger['overdueRuns'] = (options) => createLedger().overdueRuns(options);

/** The ledger's events, in order. It resumes by itself after a break. */
export const events: Ledger['events'] = (options) => createLedger().events(options);
