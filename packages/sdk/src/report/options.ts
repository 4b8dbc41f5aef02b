import type { Action, Mode, Scheduler } from '../generated/graphql.ts';

export type Counts = Record<string, number>;

/** Any of these defines the job along with the report. Durations are text, such as `25m`. */
export interface InlineDefinition {
  cron?: string | undefined;
  every?: string | undefined;
  offset?: string | undefined;
  /** Owed again so long after each success. */
  within?: string | undefined;
  /** Default, with `cron`: this process's zone. */
  timezone?: string | undefined;
  scheduler?: Scheduler | undefined;
  grace?: string | undefined;
  cohorts?: readonly string[] | undefined;
  experiment?: string | undefined;
  lease?: string | undefined;
  mode?: Mode | undefined;
  onBreach?: Action | undefined;
  tolerance?: number | undefined;
  atLeast?: Counts | undefined;
  startsAt?: Date | string | undefined;
}

export interface ReportOptions extends InlineDefinition {
  job: string;
  cohort?: string | undefined;
  /** Default: the newest window that had opened when the call began. */
  window?: Date | string | undefined;
  revision?: string | undefined;
  snapshot?: string | undefined;
  /** Guarded or plain. Default: guarded if a cohort, revision or snapshot is named. */
  once?: boolean | undefined;
  /** Repeating an uncertain run is harmless. */
  idempotent?: boolean | undefined;
  /** Looks in your own store for whether an uncertain run committed. */
  verify?: Verify | undefined;
  /** For each attempt: milliseconds, or text such as `10m`. */
  timeout?: number | string | undefined;
  /** How many more attempts this call may make. Default: 0. */
  retries?: number | undefined;
  /** Something else, such as a queue, will try again, so a failure opens no incident yet. */
  willRetry?: boolean | undefined;
  /** @internal For `exec`, whose retries are calls of their own: `performance.now()` at the first. */
  beganAt?: number | undefined;
}

/** Options under which work starts only once the ledger has answered. */
export type GuardedOptions = ReportOptions & { once?: true | undefined } & (
    { once: true } | { cohort: string } | { revision: string } | { snapshot: string }
  );

export interface RunIdentity {
  /** `job/cohort/window`. Every attempt has the same, so it serves as an idempotency key. */
  readonly id: string;
  readonly cohort: string;
  /** In UTC, such as `2026-06-01T02:00:00.000Z`. */
  readonly window: string;
}

/** What `verify` found of work that did commit. */
export interface Commit {
  finishedAt?: Date | string | null | undefined;
  counts?: Counts | null | undefined;
}

type Verdict = boolean | Commit | null | undefined;
export type Verify = (run: RunIdentity) => Verdict | PromiseLike<Verdict>;

/** What plain work is given. The run's identity is undefined until the ledger has answered. */
export interface RunHandle {
  readonly id: string | undefined;
  readonly cohort: string | undefined;
  readonly window: string | undefined;
  /** Counts from 1. */
  readonly attempt: number;
  /** Aborts on `timeout`, on a rollback, and when guarded work loses its lease. */
  readonly signal: AbortSignal;
  /** Sets counts to be sent with the success. A name given again takes the new number. */
  readonly count: (counts: Counts) => void;
  /** Says that there was nothing to do: when the work returns, the run is SKIPPED. */
  readonly skip: (code: string) => void;
}

export type GuardedRunHandle = RunHandle & RunIdentity;

export type Work<T, Handle = RunHandle> = (run: Handle) => T | PromiseLike<T>;

/** Why guarded work did not run. */
export type Declined = 'already-succeeded' | 'held' | 'halted';

export type ReportResult<T> =
  | {
      status: 'completed';
      value: T;
      /** False if the ledger did not acknowledge the outcome. */
      recorded: boolean;
    }
  | { status: Declined };
