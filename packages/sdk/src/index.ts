import { openLedger, type Ledger } from './open-ledger.ts';
import { systemRuntime } from './runtime.ts';
import type { LedgerOptions } from './transport/connect.ts';

export {
  LedgerRefusedError,
  LedgerUnavailableError,
  RunTimeoutError,
  RunUncertainError,
} from './errors.ts';

export type {
  CohortsChange,
  CohortsChangeOptions,
  Job,
  ResumeCohortsInput,
  Run,
  RunPage,
} from './bind-api.ts';
export type { EventsOptions, LedgerEvent } from './feed/events.ts';
export type { FeedOptions, OverdueRun } from './feed/overdue-runs.ts';
export type { Gate } from './gate.ts';
export type {
  Action,
  DecisionFragment as Decision,
  DecisionRule,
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
  Fallback,
  FallbackOptions,
  FallbackResult,
  GuardedOptions,
  GuardedRunHandle,
  ReportOptions,
  ReportResult,
  RunHandle,
  RunIdentity,
  SkipOptions,
  UncertainRun,
  Verify,
  Work,
} from './report/options.ts';
export type {
  CohortFallbackResult,
  CohortResult,
  CohortsOptions,
} from './report/report-cohorts.ts';
export type { Flushed, FlushOptions } from './spool/flush.ts';
export type { RequestOptions } from './transport/request.ts';
export type { Ledger, LedgerOptions };

/**
 * Creates a client for one ledger. It opens no connection until it is used, and needs no closing.
 */
export function createLedger(options: LedgerOptions = {}): Ledger {
  return openLedger(options, systemRuntime);
}

// The functions below read RUNLEDGER_URL and RUNLEDGER_KEY on each call, not on import.

/**
 * Runs the work and reports its start and outcome to the ledger. An error that the work throws is
 * rethrown unchanged.
 *
 * A plain call runs the work even if the ledger is unreachable. A guarded call (see `once`) runs it
 * only if the ledger allows. While the cohort is rolled back, `fallback` runs in its place.
 */
export const report = ((...args: Parameters<Ledger['report']>) =>
  createLedger().report(...args)) as Ledger['report'];

/**
 * Pins one window, then runs the work for each of the job's cohorts as a guarded call. One cohort's
 * failure does not stop the others: it is returned as a result with the status `failed`.
 */
export const reportCohorts = ((...args: Parameters<Ledger['reportCohorts']>) =>
  createLedger().reportCohorts(...args)) as Ledger['reportCohorts'];

/**
 * Reads the gate of a cohort or, with no cohort, the worst gate in the experiment. It never throws:
 * if the gate cannot be read, it warns and returns FREEZE.
 */
export const gate: Ledger['gate'] = (experiment, cohort) => createLedger().gate(experiment, cohort);

/** Streams one item for each decision on a late or overdue run. It reconnects automatically. */
export const overdueRuns: Ledger['overdueRuns'] = (options) => createLedger().overdueRuns(options);

/** Streams the ledger's events in order. It reconnects automatically. */
export const events: Ledger['events'] = (options) => createLedger().events(options);
