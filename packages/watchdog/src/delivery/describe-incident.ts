import { formatDuration } from '@runledger/duration';
import type { Message, MessageType } from '../channels/channel.ts';
import type { Action, Finding, IncidentFragment } from '../generated/graphql.ts';
import type { Content } from './compose.ts';

type Affected = IncidentFragment['cohorts'][number];

const MINUTE = 60_000;

// These say what was observed. None of them says why.
const OBSERVED: Record<Finding, string> = {
  NOT_STARTED: 'had not started by its deadline',
  UNFINISHED: 'had not finished by its deadline',
  FAILED: 'failed, and its deadline has passed',
  FINISHED_LATE: 'finished after its deadline',
};
const CONSEQUENCE: Record<Action, string> = {
  ALERT: '',
  FREEZE: ' (frozen)',
  ROLLBACK: ' (rolled back)',
};
const SEVERITY: Record<Action, Message['severity']> = {
  ALERT: 'error',
  FREEZE: 'error',
  ROLLBACK: 'critical',
};
const PREFIX: Partial<Record<MessageType, string>> = {
  'incident.updated': 'Update: ',
  'incident.reminder': 'Still open: ',
};

export const count = (amount: number, noun?: string): string =>
  [amount.toLocaleString('en'), noun && `${noun}${amount === 1 ? '' : 's'}`]
    .filter(Boolean)
    .join(' ');

const inSeconds = (milliseconds: number): string =>
  formatDuration(Math.round(Math.max(0, milliseconds) / 1000) * 1000);

function observed({ finding, state }: Affected): string {
  if (finding) return OBSERVED[finding];
  return state === 'UNCERTAIN' ? 'was cut short, and may or may not have committed' : 'failed';
}

function headline({ job, cohortCount, cohorts: [first], action }: IncidentFragment): string {
  if (cohortCount > 1 || !first) {
    return `${job}: ${count(cohortCount, 'cohort')} missed a run${action === 'ALERT' ? '' : `, with the action ${action}`}`;
  }
  const who = first.cohort === 'default' ? job : `${job}: ${first.cohort}`;
  return `${who} ${observed(first)}${CONSEQUENCE[action]}`;
}

function lineFor(affected: Affected & { ageMs: number }): string {
  const { cohort, window, state, ageMs, revision, errorCode, action, status } = affected;
  const facts = [
    `window ${window}`,
    `state ${state}`,
    `age ${inSeconds(ageMs)}`,
    `revision ${revision ?? 'none'}`,
    errorCode !== null && `error code ${errorCode}`,
    `action ${action}`,
    status !== 'FAILING' && `since ${status.toLowerCase()}`,
  ];
  return `${cohort} ${observed(affected)}: ${facts.filter(Boolean).join(', ')}`;
}

function offsetHint({ steadyOffset }: IncidentFragment): string[] {
  if (!steadyOffset) return [];
  const { minutes, utcOffsetMinutes: zone, timezones } = steadyOffset;
  const distance = `${formatDuration(Math.abs(minutes) * MINUTE)} ${minutes < 0 ? 'early' : 'late'}`;
  const clock = new Date(Math.abs(zone) * MINUTE).toISOString().slice(11, 16);
  return [
    `Its runs arrive a steady ${distance}. Check the job's time zone: the schedule would fit ` +
      `them at UTC${zone < 0 ? '-' : '+'}${clock}, as in ${timezones.join(', ')}.`,
  ];
}

export function describeIncident(
  type: MessageType,
  incident: IncidentFragment,
  at: string,
  site: string,
): Content {
  const { id, job, openedAt, cohortCount, breachCount } = incident;
  const cohorts = incident.cohorts.map((each) => ({
    ...each,
    ageMs: Math.max(0, Date.parse(at) - Date.parse(each.window)),
  }));
  const unnamed = cohortCount - cohorts.length;
  const resolved = type === 'incident.resolved';
  const lasted = inSeconds(Date.parse(at) - Date.parse(openedAt));

  return {
    // A restored ledger may use an id again, but not at the same time.
    thread: `incident/${id}/${Date.parse(openedAt)}`,
    phase: resolved ? 'resolved' : 'firing',
    severity: resolved ? 'info' : SEVERITY[incident.action],
    labels: { job, incident: id },
    title: resolved
      ? `Resolved: ${job}, after ${lasted} and ${count(breachCount, 'missed deadline')}`
      : `${PREFIX[type] ?? ''}${headline(incident)}`,
    lines: [
      ...cohorts.map(lineFor),
      ...(unnamed > 0 ? [`… and ${count(unnamed, 'more cohort')}.`] : []),
      ...(resolved ? [] : offsetHint(incident)),
    ],
    link: `${site}/incidents/${id}`,
    data: { ...incident, cohorts },
  };
}
