import type { SteadyOffset } from '../../domain/incidents/steady-offset.ts';
import {
  type CohortChange,
  type IncidentSummary,
  MAX_NAMES_IN_MESSAGE,
  type Notification,
  type OutageSummary,
} from '../../domain/outbox/notification.ts';
import { builder } from './builder.ts';
import { ActionEnum } from './enums.ts';
import { AffectedRef, INCIDENT_DESCRIPTIONS } from './incident.ts';

const MINUTE_MS = 60_000;

const SteadyOffsetRef = builder.objectRef<SteadyOffset>('SteadyOffset').implement({
  description: "A constant offset between the schedule and the starts of a job's latest runs.",
  fields: (t) => ({
    minutes: t.int({
      description: 'The offset. Negative if the runs started early.',
      resolve: ({ offset }) => offset / MINUTE_MS,
    }),
    utcOffsetMinutes: t.int({
      description: 'The UTC offset of the time zones in which the schedule would match the starts.',
      resolve: ({ utcOffset }) => utcOffset / MINUTE_MS,
    }),
    timezones: t.exposeStringList('timezones', {
      description: 'The most populous time zones with that UTC offset.',
    }),
  }),
});

const IncidentSummaryRef = builder.objectRef<IncidentSummary>('IncidentSummary').implement({
  description: 'An incident, as it was when the notification was created.',
  fields: (t) => ({
    id: t.id({ description: INCIDENT_DESCRIPTIONS.id, resolve: ({ id }) => String(id) }),
    job: t.exposeString('job', { description: "The job's name." }),
    experiment: t.exposeString('experiment', {
      nullable: true,
      description: "The job's experiment.",
    }),
    openedAt: t.expose('openedAt', {
      type: 'DateTime',
      description: INCIDENT_DESCRIPTIONS.openedAt,
    }),
    resolvedAt: t.expose('resolvedAt', {
      type: 'DateTime',
      nullable: true,
      description: INCIDENT_DESCRIPTIONS.resolvedAt,
    }),
    action: t.expose('action', { type: ActionEnum, description: INCIDENT_DESCRIPTIONS.action }),
    cohortCount: t.exposeInt('cohortCount', { description: INCIDENT_DESCRIPTIONS.cohortCount }),
    failingCount: t.exposeInt('failingCount', { description: INCIDENT_DESCRIPTIONS.failingCount }),
    breachCount: t.exposeInt('breachCount', { description: INCIDENT_DESCRIPTIONS.breachCount }),
    cohorts: t.expose('cohorts', {
      type: [AffectedRef],
      description: `The ${MAX_NAMES_IN_MESSAGE} most recently updated cohorts.`,
    }),
    steadyOffset: t.expose('steadyOffset', {
      type: SteadyOffsetRef,
      nullable: true,
      description: "Set if the job's runs appear to be scheduled in another time zone.",
    }),
  }),
});

const OutageSummaryRef = builder.objectRef<OutageSummary>('OutageSummary').implement({
  description:
    'An outage of over a minute, and the jobs whose incidents it had caused when the ' +
    'notification was created.',
  fields: (t) => ({
    startedAt: t.expose('startedAt', { type: 'DateTime', description: 'When it began.' }),
    endedAt: t.expose('endedAt', { type: 'DateTime', description: 'When it ended.' }),
    jobCount: t.exposeInt('jobCount', { description: 'The number of affected jobs.' }),
    jobs: t.exposeStringList('jobs', {
      description: `The names of the first ${MAX_NAMES_IN_MESSAGE} affected jobs.`,
    }),
    withdrawn: t.boolean({
      description:
        'Whether this takes back the earlier notice with the same `startedAt`, because the ' +
        "ledger's clock had been ahead. `endedAt` then equals `startedAt`.",
      resolve: ({ withdrawn }) => withdrawn ?? false,
    }),
  }),
});

const CohortChangeRef = builder.objectRef<CohortChange>('CohortChange').implement({
  description: 'A cohort that was rolled back, frozen or resumed.',
  fields: (t) => ({
    experiment: t.exposeString('experiment', { description: "The experiment's name." }),
    cohort: t.exposeString('cohort', { description: "The cohort's name." }),
    reason: t.exposeString('reason', {
      description: 'What was observed, or the reason that the operator gave.',
    }),
    actor: t.exposeString('actor', {
      nullable: true,
      description: 'The name of the key that caused it.',
    }),
  }),
});

export const NotificationRef = builder.objectRef<Notification>('Notification').implement({
  description: 'The content of a message, as of the time when it was created.',
  fields: (t) => ({
    id: t.exposeID('id', {
      description: 'An id that is the same on every try. It contains no dot.',
    }),
    type: t.exposeString('type', { description: 'Its type, such as `incident.opened`.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When it was created.' }),
    incident: t.expose('incident', {
      type: IncidentSummaryRef,
      nullable: true,
      description: 'Set for the `incident.*` types.',
    }),
    outage: t.expose('outage', {
      type: OutageSummaryRef,
      nullable: true,
      description: 'Set for `ledger.outage`.',
    }),
    cohort: t.expose('cohort', {
      type: CohortChangeRef,
      nullable: true,
      description: 'Set for the `cohort.*` types.',
    }),
  }),
});
