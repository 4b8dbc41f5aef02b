import { formatDuration } from '@runledger/duration';
import type { Message, MessageType } from '../channels/channel.ts';
import type { NotificationFragment } from '../generated/graphql.ts';
import { count, describeIncident } from './describe-incident.ts';

type Subject<Field extends keyof NotificationFragment> = NonNullable<NotificationFragment[Field]>;
export type Content = Omit<Message, 'id' | 'type' | 'timestamp'>;

/** @param site Where people reach the ledger, with no slash at its end. */
export function compose(notification: NotificationFragment, site: string): Message {
  const { id, at, incident, outage, cohort } = notification;
  const type = notification.type as MessageType;
  let content: Content | undefined;
  if (incident) content = describeIncident(type, incident, at, site);
  else if (outage) content = describeOutage(outage, site);
  else if (cohort) content = describeCohort(type, cohort, site);
  else throw new TypeError(`A notification of the type ${type} needs a newer watchdog.`);
  return { id, type, timestamp: at, ...content };
}

function describeOutage(outage: Subject<'outage'>, site: string): Content {
  const { startedAt, endedAt, jobCount, jobs } = outage;
  const length = formatDuration(
    Math.round((Date.parse(endedAt) - Date.parse(startedAt)) / 1000) * 1000,
  );
  const more = jobCount > jobs.length ? `, and ${count(jobCount - jobs.length)} more` : '';
  return {
    thread: `outage/${startedAt}`,
    phase: 'notice',
    severity: 'warning',
    labels: {},
    title: `The ledger was out for ${length}, and lacks runs of ${count(jobCount, 'job')}`,
    lines: [
      `From ${startedAt} to ${endedAt}. Silence in that time rolls nothing back.`,
      `Jobs: ${jobs.join(', ')}${more}.`,
      'Each is announced alone if it misses another run, or has not recovered in an hour.',
    ],
    link: `${site}/`,
    data: outage,
  };
}

const COHORT_NEWS: Partial<Record<MessageType, [string, Message['severity']]>> = {
  'cohort.rolled_back': ['is rolled back', 'critical'],
  'cohort.frozen': ['is frozen', 'warning'],
};

function describeCohort(type: MessageType, change: Subject<'cohort'>, site: string): Content {
  const { experiment, cohort, reason, actor } = change;
  const [words, severity] = COHORT_NEWS[type] ?? ['is resumed', 'info'];
  return {
    thread: `cohort/${experiment}/${cohort}`,
    phase: type === 'cohort.resumed' ? 'resolved' : 'firing',
    severity,
    labels: { experiment, cohort },
    title: `${experiment}: ${cohort} ${words}`,
    lines: [`Reason: ${reason}`, ...(actor === null ? [] : [`By: ${actor}`])],
    link: `${site}/`,
    data: change,
  };
}
