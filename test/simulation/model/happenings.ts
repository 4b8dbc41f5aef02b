import type { Message } from '@runledger/watchdog';
import type { Process } from '../world/scheduler.ts';
import type { Decision, Hold, Snapshot, Version } from './books.ts';

/** One call of `report` or `reportCohorts`. */
export interface Call {
  readonly process: Process;
  readonly job: string;
  readonly guarded: boolean;
  readonly calledAt: number;
}

/** One time that a job's work really ran. */
export interface Execution {
  readonly call: Call;
  readonly job: string;
  /** Plain work may begin before the ledger has named its run. */
  readonly runId: string | undefined;
  readonly idempotent: boolean;
  /** Work that ends unawares cannot tell whether it committed. */
  outcome?: 'committed' | 'failed' | 'skipped' | 'committed unawares' | 'failed unawares';
}

/** One request at the server. A duplicate is another. */
export interface Exchange {
  readonly body: string;
}

/** What a worker says of an attempt. */
export interface Report {
  readonly kind: 'start' | 'renew' | 'complete' | 'fail' | 'timeOut' | 'skip';
  readonly job: string;
  readonly cohort: string | undefined;
  readonly window: string | undefined;
  readonly key: string;
  /** By the ledger's clock. */
  readonly arrivedAt: number;
}

/** What one commit added. */
export interface News {
  readonly versions: readonly Version[];
  readonly decisions: readonly Decision[];
  readonly holdsBefore: readonly Hold[];
}

export interface Happenings {
  sent: [body: string];
  arrived: [Exchange];
  answered: [Exchange, reply: string];
  heard: [Report];
  acknowledged: [Report, answer: { runId?: string; status?: string; held?: boolean }];
  refused: [Report, code: string];

  serverStarted: [];
  committed: [wallClock: number];
  wrote: [News];
  audited: [Snapshot];
  pruned: [before: Snapshot, after: Snapshot];

  called: [Call];
  began: [Execution, AbortSignal];
  ended: [Execution, runId: string | undefined];
  returned: [Call, result: unknown];
  /** Someone looked in the team's own store for what became of a run. */
  looked: [runId: string];
  orderedRollback: [experiment: string, cohort: string];
  received: [channel: string, Message];

  disturbed: [Process, milliseconds: number];
  ledgerCutOff: [milliseconds: number];
  ledgerClockStepped: [];
  calmed: [];
}
