import type {
  DeliveryFragment,
  EntryFragment,
  EventType,
  IncidentFragment,
  OutagesQuery,
  WholeRunFragment as Run,
} from '../generated/graphql.ts';
import { between, counted, countsInWords, span } from './amounts.ts';

type Attempt = Run['attempts'][number];

/** All that the ledger knows of one run. */
export interface Story {
  now: string;
  run: Run;
  incident: IncidentFragment | null;
  events: EntryFragment[];
  deliveries: DeliveryFragment[];
  outages: OutagesQuery['page']['edges'][number]['node'][];
}

export interface Moment {
  at: string;
  what: string;
}

type Part = string | false | null | undefined;

/** Nothing, for what has no time because it has not happened. */
const moment = (at: string | null | undefined, ...parts: Part[]): Moment[] =>
  at ? [{ at, what: parts.filter(Boolean).join(', ') }] : [];

const FINDINGS = {
  NOT_STARTED: 'no attempt had been reported',
  UNFINISHED: 'it had not finished',
  FAILED: 'its newest attempt had failed',
  FINISHED_LATE: 'it had succeeded late',
};

const ENDINGS: Partial<Record<Attempt['state'], string>> = {
  SUCCEEDED: 'succeeded',
  FAILED: 'failed',
  UNCERTAIN: 'became uncertain',
  SKIPPED: 'was skipped',
};

/** The events that say more than the attempts and the decision do. */
const EVENTS: Partial<Record<EventType, string>> = {
  RUN_ANNOUNCED: 'The run was announced',
  START_REFUSED: 'A start was refused',
  RUN_SKIPPED: 'The run was skipped',
  COHORT_ROLLED_BACK: 'The cohort was rolled back',
  COHORT_FROZEN: 'The cohort was frozen',
  COHORT_CLEARED: "The cohort's freeze ended",
};

function ofAttempt(attempt: Attempt): Moment[] {
  const { number, state, startedAt, finishedAt, recordedAt, errorCode, resolution } = attempt;
  const { revision, snapshot, leaseExpiresAt } = attempt;
  const delay = finishedAt ? between(finishedAt, recordedAt) : 0;
  const counts = countsInWords(attempt.counts);
  const timed = startedAt && finishedAt && finishedAt !== resolution?.at;
  return [
    ...moment(
      startedAt,
      `Attempt ${number} started`,
      revision && `revision ${revision}`,
      snapshot && `snapshot ${snapshot}`,
      state === 'RUNNING' &&
        (leaseExpiresAt
          ? `still running under a lease until ${leaseExpiresAt}`
          : 'with no end reported yet'),
    ),
    ...moment(
      state === 'RUNNING' ? null : (finishedAt ?? leaseExpiresAt ?? recordedAt),
      `Attempt ${number} ${ENDINGS[state]}${timed ? ` after ${span(between(startedAt, finishedAt))}` : ''}`,
      !startedAt && 'with no start reported',
      errorCode && `code ${errorCode}`,
      counts && `counts ${counts}`,
      delay >= 1000 && `recorded ${span(delay)} later`,
    ),
    ...moment(
      resolution?.at,
      `Attempt ${number} was resolved as ${resolution?.committed ? '' : 'not '}committed`,
      `by ${resolution?.actor}: ${resolution?.reason}`,
    ),
  ];
}

function ofEvents({ run, events }: Story): Moment[] {
  // An attempt that was resolved or revived no longer shows that it had been uncertain.
  const shown = run.attempts.some(({ state }) => state === 'UNCERTAIN');
  const words = shown ? EVENTS : { ...EVENTS, RUN_UNCERTAIN: 'An attempt became uncertain' };
  return events.flatMap(({ at, type, actor, reason }) =>
    words[type]
      ? moment(at, words[type] + (reason ? `: ${reason}` : ''), actor && `key ${actor}`)
      : [],
  );
}

function ofDecision({ decision }: Run): Moment[] {
  if (!decision) return [];
  const { observedAt, observedState, finding, action } = decision;
  return [
    ...moment(
      observedAt,
      `The watchdog saw it ${observedState}: ${FINDINGS[finding]} (${finding})`,
    ),
    ...moment(
      observedAt,
      `Decision: ${action}`,
      !decision.enforced && 'in shadow mode, so not enforced',
      decision.tolerated && "within the job's tolerance",
      decision.duringOutage && 'with an outage in its window',
      `key ${decision.actor}`,
    ),
  ];
}

function ofIncident(incident: IncidentFragment): Moment[] {
  const { id, openedAt, resolvedAt, acknowledgement: ack } = incident;
  return [
    ...moment(openedAt, `Incident ${id} opened`),
    ...moment(ack?.at, `Incident ${id} was acknowledged by ${ack?.actor}: ${ack?.reason}`),
    ...moment(resolvedAt, `Incident ${id} resolved`),
  ];
}

function ofDelivery(delivery: DeliveryFragment): Moment[] {
  const { notification, channel, state, tries, lastError } = delivery;
  const fate = { SENT: 'was sent to', FAILED: 'was given up for', PENDING: 'is waiting for' };
  return moment(
    delivery.endedAt ?? delivery.createdAt,
    `Message ${notification.type} ${fate[state]} ${channel}`,
    tries > (state === 'SENT' ? 1 : 0) && `after ${counted(tries, 'try', 'tries')}`,
    state !== 'SENT' && lastError && `last error: ${lastError}`,
  );
}

/** Oldest first. The moments of one instant stay in the order of cause and effect. */
export function timelineOf(story: Story): Moment[] {
  const { now, run, incident, deliveries, outages } = story;
  return [
    ...moment(run.window, run.window > now ? 'The window will open' : 'The window opened'),
    ...outages.flatMap(({ startedAt, endedAt, cause }) =>
      moment(
        startedAt,
        `The ledger had an outage of ${span(between(startedAt, endedAt))} (${cause})`,
      ),
    ),
    ...run.attempts.flatMap(ofAttempt),
    ...moment(
      run.deadline,
      run.deadline > now ? 'The deadline is still to come' : 'The deadline came',
    ),
    ...ofDecision(run),
    ...ofEvents(story),
    ...(incident ? ofIncident(incident) : []),
    ...deliveries.toReversed().flatMap(ofDelivery),
  ].sort((a, b) => between(b.at, a.at));
}
