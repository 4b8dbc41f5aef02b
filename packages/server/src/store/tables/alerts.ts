import type { AffectedCohort } from '../../domain/incidents/affected-cohort.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import type { Channel } from '../../domain/outbox/channel.ts';
import type { Delivery } from '../../domain/outbox/delivery.ts';
import type { Notification } from '../../domain/outbox/notification.ts';
import { flag, json, number, runId, table, text, window } from './table.ts';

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
  hasWithdrawal: flag,
  reviewFrom: number,
  reviewBy: number,
  outageAt: number,
  awaitsOutageNotice: flag,
  onlyWarnings: flag,
  behind: json,
  withheldFrom: json,
  jobsBehind: json,
  owesUpdateTo: json,
});

export const affectedCohorts = table<AffectedCohort>('affected_cohorts', ['incident', 'cohort'], {
  incident: number,
  cohort: text,
  status: text,
  runId,
  window,
  deadline: number,
  state: text,
  finding: text,
  rule: text,
  explanation: text,
  withdrawal: text,
  revision: text,
  errorCode: text,
  action: text,
  notedAt: number,
  afterSuccess: flag,
  relapseNoticeAt: number,
  releasedAt: number,
  work: text,
  warnings: json,
  upstream: json,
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
  target: json,
  resume: json,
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
