import { BigIntType, EntitySchema, type EntitySchemaMetadata } from '@mikro-orm/core';
import type { ApiKey } from '../domain/access.ts';
import type { Backlog, Gap } from '../domain/backlog.ts';
import type { Channel } from '../domain/channel.ts';
import type { Decision } from '../domain/decision.ts';
import type { Delivery } from '../domain/delivery.ts';
import type { LedgerEvent } from '../domain/event.ts';
import type { Attempt } from '../domain/evidence.ts';
import type { Hold } from '../domain/hold.ts';
import type { Affected, Incident } from '../domain/incident.ts';
import type { Instant } from '../domain/instant.ts';
import type { Job, Member, Policy } from '../domain/job.ts';
import type { Notification } from '../domain/notification.ts';
import type { Outage, Stretch } from '../domain/outage.ts';
import type { Pause } from '../domain/pause.ts';
import type { Run } from '../domain/run.ts';
import type { SignIn } from '../domain/sign-in.ts';

/** The ledger's one row. Every write locks it, so writes are serial even across servers. */
export interface Head {
  /** Random, so that a cursor from another ledger is recognised. */
  readonly id: string;
  readonly heartbeatAt: Instant | null;
  readonly watchdogSeenAt: Instant | null;
  readonly lastEvent: number;
  readonly lastNotification: number;
  /** The end of the last outage that has had its one message. */
  readonly outageAnnouncedAt: Instant | null;
  /** Rises when a key is revoked, which tells every server to forget the keys that it knows. */
  readonly revocations: number;
  /** The same for sessions. It is apart, so that nobody's sign-out can slow a worker's report. */
  readonly signOuts: number;
}

/** Rows are the domain's own plain values. Constraints and indexes are in the migrations. */
export interface Table<Row extends object> {
  readonly name: string;
  readonly schema: EntitySchema<Row>;
  readonly primaryKey: readonly (keyof Row & string)[];
}

const text = { type: 'text', nullable: true };
const flag = { type: 'boolean' };
const json = { type: 'json', nullable: true };
const number = { type: new BigIntType('number'), nullable: true };
/** `window` is a reserved word in SQL. */
const window = { ...number, fieldName: 'window_at' };

function table<Row extends object>(
  name: string,
  primaryKey: Table<Row>['primaryKey'],
  columns: Record<keyof Row, object>,
): Table<Row> {
  const properties = Object.fromEntries(
    Object.entries<object>(columns).map(([property, column]) => {
      const primary = primaryKey.some((key) => key === property);
      return [property, { ...column, primary, autoincrement: false }];
    }),
  );
  const metadata = { name, tableName: name, properties } as EntitySchemaMetadata<Row>;
  return { name, schema: new EntitySchema<Row>(metadata), primaryKey };
}

export const head = table<Head>('head', ['id'], {
  id: text,
  heartbeatAt: number,
  watchdogSeenAt: number,
  lastEvent: number,
  lastNotification: number,
  outageAnnouncedAt: number,
  revocations: number,
  signOuts: number,
});

export const jobs = table<Job>('jobs', ['name'], {
  name: text,
  version: number,
  experiment: text,
  inline: flag,
  createdAt: number,
  removedAt: number,
  plannedThrough: number,
  nextWindow: number,
  nextDeadline: number,
  scheduleError: text,
  reportedRevision: text,
});

export const policies = table<Policy>('policies', ['job', 'version'], {
  job: text,
  version: number,
  createdAt: number,
  actor: text,
  reason: text,
  scheduleSince: number,
  schedule: json,
  grace: number,
  cohorts: json,
  experiment: text,
  revision: text,
  lease: number,
  mode: text,
  onBreach: text,
  tolerance: number,
  atLeast: json,
  startsAt: number,
  sloTarget: { type: 'double' },
});

export const members = table<Member>('members', ['job', 'cohort'], {
  job: text,
  cohort: text,
  addedAt: number,
  removedAt: number,
  succeededAt: number,
  nextWindow: number,
});

export const runs = table<Run>('runs', ['id'], {
  id: text,
  job: text,
  cohort: text,
  window,
  opensAt: number,
  deadline: number,
  policyVersion: number,
  version: number,
  state: text,
  excuse: text,
  skipCode: text,
  revision: text,
  revisionPinned: flag,
  snapshot: text,
  atLeast: json,
  startedAt: number,
  finishedAt: number,
  counts: json,
  errorCode: text,
  attemptCount: number,
  refusedStarts: number,
  appliedTwice: flag,
  decided: flag,
});

export const attempts = table<Attempt>('attempts', ['runId', 'number'], {
  runId: text,
  number,
  job: text,
  key: { ...text, fieldName: 'attempt_key' },
  guarded: flag,
  state: text,
  revision: text,
  snapshot: text,
  startedAt: number,
  finishedAt: number,
  recordedAt: number,
  counts: json,
  errorCode: text,
  lease: number,
  leaseExpiresAt: number,
  renewals: number,
  resolution: json,
});

export const decisions = table<Decision>('decisions', ['runId'], {
  runId: text,
  seq: number,
  job: text,
  cohort: text,
  window,
  deadline: number,
  finding: text,
  action: text,
  enforced: flag,
  duringOutage: flag,
  tolerated: flag,
  observedState: text,
  observedAt: number,
  policyVersion: number,
  experiment: text,
  actor: text,
});

export const holds = table<Hold>('holds', ['id'], {
  id: number,
  experiment: text,
  cohort: text,
  signal: text,
  job: text,
  runId: text,
  clearsFrom: number,
  reason: text,
  actor: text,
  startedAt: number,
  endedAt: number,
  cleared: flag,
});

export const outages = table<Outage>('outages', ['startedAt'], {
  startedAt: number,
  endedAt: number,
  cause: text,
});

/** Stretches in which no watchdog checked in. One becomes an outage if a watchdog was trying. */
export const silences = table<Stretch>('silences', ['startedAt'], {
  startedAt: number,
  endedAt: number,
});

const lostWindows = { job: text, policyVersion: number, firstWindow: number, lastWindow: number };

export const backlogs = table<Backlog>('backlogs', ['job', 'firstWindow'], {
  ...lostWindows,
  firstDeadline: number,
});

export const gaps = table<Gap>('gaps', ['job', 'firstWindow'], {
  ...lostWindows,
  windows: number,
  runs: number,
});

export const apiKeys = table<ApiKey>('api_keys', ['id'], {
  id: text,
  hash: text,
  name: text,
  role: text,
  postOnly: flag,
  jobs: json,
  createdAt: number,
  createdBy: text,
  revokedAt: number,
});

export const signIns = table<SignIn>('sign_ins', ['hash'], {
  hash: text,
  kind: text,
  keyHash: text,
  proxyOrigin: text,
  expiresAt: number,
});

export const events = table<LedgerEvent>('events', ['seq'], {
  seq: number,
  at: number,
  type: text,
  job: text,
  experiment: text,
  cohort: text,
  runId: text,
  incidentId: number,
  actor: text,
  reason: text,
});

export const pauses = table<Pause>('pauses', ['id'], {
  id: number,
  jobs: text,
  startsAt: number,
  endsAt: number,
  reason: text,
  actor: text,
  cancelled: flag,
});

export const incidents = table<Incident>('incidents', ['id'], {
  id: number,
  job: text,
  openedAt: number,
  resolvedAt: number,
  action: text,
  cohortCount: number,
  failingCount: number,
  breachCount: number,
  acknowledgement: json,
  announcedAt: number,
  hasNews: flag,
  reviewFrom: number,
  reviewBy: number,
  outageAt: number,
  awaitsOutageNotice: flag,
});

export const affectedCohorts = table<Affected>('affected_cohorts', ['incident', 'cohort'], {
  incident: number,
  cohort: text,
  status: text,
  runId: text,
  window,
  deadline: number,
  state: text,
  finding: text,
  revision: text,
  errorCode: text,
  action: text,
  notedAt: number,
});

export const channels = table<Channel>('channels', ['name'], {
  name: text,
  routes: json,
  remindEvery: number,
  remindAlways: flag,
  scope: json,
  seenAt: number,
});

export const notifications = table<Notification>('notifications', ['seq'], {
  seq: number,
  id: text,
  type: text,
  at: number,
  thread: text,
  incident: json,
  outage: json,
  cohort: json,
});

export const deliveries = table<Delivery>('deliveries', ['seq', 'channel'], {
  seq: number,
  channel: text,
  thread: text,
  job: text,
  createdAt: number,
  state: text,
  tries: number,
  firstTriedAt: number,
  nextTryAt: number,
  endedAt: number,
  lastError: text,
});

/** In the order of writing: a row comes after those that it refers to. */
export const TABLES = [
  ...[head, jobs, policies, members, runs, attempts, decisions, holds],
  ...[outages, silences, backlogs, gaps, apiKeys, signIns, events],
  ...[pauses, incidents, affectedCohorts, channels, notifications, deliveries],
] as readonly Table<object>[];
