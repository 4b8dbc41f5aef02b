import type { Message } from '@runledger/watchdog';
import type { Reply } from '../world/network.ts';
import type { Machine, Process } from '../world/scheduler.ts';
import type { Decision, Hold, JobVersion, Snapshot } from './database-reader.ts';
import type { Trial } from './history.ts';
import type { FlagRule, Writer } from './reality/flag.ts';

/** One call of `report` or `reportCohorts`, one `runledger exec`, or one script that pings. */
export interface ReportCall {
  readonly process: Process;
  readonly job: string;
  readonly client: 'report' | 'reportCohorts' | 'exec' | 'ping';
  readonly guarded: boolean;
  readonly idempotent: boolean;
  readonly retries: number;
  /** The revision of the code that really runs, and the one that the worker says it runs. */
  readonly revision: string;
  readonly statedRevision: string | null;
  readonly calledAt: number;
}

/** "Unknowingly" means that the worker cannot tell whether the work committed. */
export type Outcome =
  | 'committed'
  | 'fell short'
  | 'committed unknowingly'
  | 'failed'
  | 'failed unknowingly'
  | 'stopped half-way'
  | 'had nothing to do'
  | 'left it to the leader';

/** One actual execution of a job's work or fallback. Its times are true, whatever any machine's clock says. */
export interface Execution {
  /** Work that can send counts includes this number in them. */
  readonly serial: number;
  readonly call: ReportCall;
  readonly job: string;
  readonly cohort: string;
  /** Whether it is the fallback, which runs in place of the work. */
  readonly isFallback: boolean;
  /** The window that the work was told to process. Plain work that names none is told none. */
  readonly window: number | undefined;
  readonly beganAt: number;
  /** These are unset while the work runs, and for ever if its process dies first. */
  endedAt?: number;
  outcome?: Outcome;
  counts?: Record<string, number> | undefined;
}

export interface SentRequest {
  readonly client: Process;
  readonly url: string;
  readonly body: string;
  readonly sentAt: number;
}

/** One arrival of a request at the server. A duplicated request has two exchanges. */
export interface Exchange {
  readonly request: SentRequest;
}

/** A worker's report about an attempt, or a ping. */
export interface Report {
  readonly kind: 'start' | 'renew' | 'complete' | 'fail' | 'timeOut' | 'skip' | 'cancel';
  readonly sender: Process;
  readonly job: string;
  readonly cohort: string | undefined;
  /** A ping has none. */
  readonly key: string | undefined;
  /** The execution that its counts name, if it has any. */
  readonly serial?: number | undefined;
  /** Whether its counts are below the minimum that simulated jobs have. */
  readonly isShort: boolean;
  /** The true time of the start that it is about. A renewal gives none. */
  readonly startedAt: number | undefined;
  /** The true time. */
  readonly sentAt: number;
  /** On the ledger's clock. */
  readonly arrivedAt: number;
  /** The earliest time that the server may have given to its arrival. */
  readonly earliestArrival: number;
}

/** The ledger's reply to a report. A ping's reply has no fields. */
export interface Receipt {
  readonly runId?: string;
  readonly status?: string;
  readonly held?: boolean;
  /** Whether it tells the worker to stop, because the cohort is rolled back. */
  readonly halted?: boolean;
}

/** Whether the receipt lets the worker begin its work or its fallback. */
export const isPermission = ({ status }: Receipt) => status === 'STARTED' || status === 'FALLBACK';

/** What one commit changed. */
export interface CommitChanges {
  readonly versions: readonly JobVersion[];
  readonly decisions: readonly Decision[];
  readonly withdrawn: readonly Decision[];
  readonly placed: readonly Hold[];
  readonly ended: readonly Hold[];
  readonly trialsStarted: readonly Trial[];
  readonly trialsEnded: readonly Trial[];
}

export interface SimulationEvents {
  requestSent: [SentRequest];
  requestArrived: [Exchange];
  replySent: [Exchange, Reply];
  /** The reply reached a client that was still waiting for it. */
  replyReceived: [Exchange];
  reportArrived: [Report];
  reportAcknowledged: [Report, Receipt];
  /** The acknowledgement reached a client that was still waiting for it. */
  receiptReceived: [Report, Receipt];

  serverStarted: [Machine];
  serverStopped: [Machine, how: 'killed' | 'cleanly'];
  serverPaused: [Machine, milliseconds: number];
  diskFilled: [milliseconds: number];
  committed: [wallClock: number, tables: ReadonlySet<string>];
  changesCommitted: [CommitChanges];
  snapshotTaken: [Snapshot];
  pruned: [before: Snapshot, after: Snapshot];

  callStarted: [ReportCall];
  workStarted: [Execution, AbortSignal | undefined];
  workEnded: [Execution];
  callReturned: [ReportCall, result: unknown];
  /** A worker wrote this text to its state folder. */
  fileWritten: [text: string];
  holdRequested: [signal: 'FREEZE' | 'ROLLBACK', experiment: string, cohort: string];
  messageReceived: [channel: string, Message];

  flagChanged: [rules: readonly FlagRule[], Writer];
  flagWriteDelayed: [milliseconds: number];

  processKilledOrPaused: [Machine, milliseconds: number];
  ledgerPartitioned: [milliseconds: number];
  ledgerClockStepped: [by: number, milliseconds: number];
  faultsStopped: [];
}
