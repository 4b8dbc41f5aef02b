import { formatDuration } from '@runledger/duration';
import type { Message, MessageType } from '../channels/channel.ts';
import type { Action, IncidentFragment } from '../generated/graphql.ts';
import type { MessageContent } from './compose-message.ts';
import {
  formatCohortSuffix,
  formatGrounds,
  formatGroupSuffix,
  standingAction,
  summariseWithdrawals,
} from './describe-action.ts';
import { type AffectedCohort, describeObservation } from './describe-observation.ts';
import { formatCount, formatRoundedDuration } from './format.ts';

const MINUTE_MS = 60_000;

const SEVERITY: Record<Action, Message['severity']> = {
  ALERT: 'error',
  FREEZE: 'error',
  ROLLBACK: 'critical',
};
const TITLE_PREFIX: Partial<Record<MessageType, string>> = {
  'incident.updated': 'Update: ',
  'incident.reminder': 'Still open: ',
};

/** An incident can open before any deadline, so its cohorts have not always missed a run. */
function formatGroupHeadline(incident: IncidentFragment): string {
  const { job, cohortCount, breachCount, cohorts } = incident;
  const allMissed = breachCount >= cohortCount && cohorts.every(({ finding }) => finding !== null);
  const summary = allMissed ? 'missed a run' : 'had a problem with a run';
  return `${job}: ${formatCount(cohortCount, 'cohort')} ${summary}${formatGroupSuffix(incident)}`;
}

function formatHeadline(incident: IncidentFragment): string {
  const { job, cohortCount, cohorts } = incident;
  const [first] = cohorts;
  if (cohortCount > 1 || !first) return formatGroupHeadline(incident);
  const subject = first.cohort === 'default' ? job : `${job}: ${first.cohort}`;
  return `${subject} ${describeObservation(first)}${formatCohortSuffix(incident, first)}`;
}

function formatCohortLine(affected: AffectedCohort & { ageMs: number }): string {
  const { cohort, window, state, ageMs, revision, errorCode, action, status } = affected;
  const isLaterAttempt = affected.afterSuccess && state !== 'SUCCEEDED';
  const facts = [
    `window ${window}`,
    isLaterAttempt ? `state SUCCEEDED, later attempt ${state}` : `state ${state}`,
    `age ${formatRoundedDuration(ageMs)}`,
    state === 'SCHEDULED'
      ? `expected revision ${revision ?? 'none'}`
      : `revision ${revision ?? 'not stated'}`,
    errorCode !== null && `error code ${errorCode}`,
    `action ${action}${affected.withdrawalReason === null ? '' : ' (withdrawn)'}`,
    status !== 'FAILING' && `since ${status.toLowerCase()}`,
  ];
  return `${cohort} ${describeObservation(affected)}: ${facts.filter(Boolean).join(', ')}${formatGrounds(affected)}`;
}

function timezoneHint({ steadyOffset }: IncidentFragment): string[] {
  if (!steadyOffset) return [];
  const { minutes, utcOffsetMinutes: zone, timezones } = steadyOffset;
  const distance = `${formatDuration(Math.abs(minutes) * MINUTE_MS)} ${minutes < 0 ? 'early' : 'late'}`;
  const utcOffset = new Date(Math.abs(zone) * MINUTE_MS).toISOString().slice(11, 16);
  return [
    `Its runs arrive a steady ${distance}. Check the job's time zone: the schedule would fit ` +
      `them at UTC${zone < 0 ? '-' : '+'}${utcOffset}, as in ${timezones.join(', ')}.`,
  ];
}

export function describeIncident(
  type: MessageType,
  incident: IncidentFragment,
  at: string,
  baseUrl: string,
): MessageContent {
  const { id, job, openedAt, cohortCount, breachCount } = incident;
  const cohorts = incident.cohorts.map((each) => ({
    ...each,
    ageMs: Math.max(0, Date.parse(at) - Date.parse(each.window)),
  }));
  const unlistedCount = cohortCount - cohorts.length;
  const resolved = type === 'incident.resolved';
  const duration = formatRoundedDuration(Date.parse(at) - Date.parse(openedAt));
  const misses = breachCount > 0 ? ` and ${formatCount(breachCount, 'missed deadline')}` : '';
  const withdrawals = summariseWithdrawals(incident);

  return {
    // A ledger restored from a backup may reuse an id, so the thread also includes the opening
    // time.
    thread: `incident/${id}/${Date.parse(openedAt)}`,
    phase: resolved ? 'resolved' : 'firing',
    severity: resolved ? 'info' : SEVERITY[standingAction(incident)],
    labels: { job, incident: id },
    title: resolved
      ? `Resolved: ${job}, after ${duration}${misses}${withdrawals ? ` (${withdrawals})` : ''}`
      : `${TITLE_PREFIX[type] ?? ''}${formatHeadline(incident)}`,
    lines: [
      ...cohorts.map(formatCohortLine),
      ...(unlistedCount > 0 ? [`… and ${formatCount(unlistedCount, 'more cohort')}.`] : []),
      ...(resolved ? [] : timezoneHint(incident)),
    ],
    link: `${baseUrl}/incidents/${id}`,
    data: { ...incident, cohorts },
  };
}
