import { nodesOf } from '../api/request.ts';
import type { AttemptStoryFragment, RunQuery, RunStoryFragment } from '../generated/graphql.ts';
import { ACTION, DELIVERY, HEALTH, type Look, OUTAGE, STATE } from '../status/looks.ts';
import { counts, plural } from '../text/numbers.ts';
import { span, spanOf } from '../text/time.ts';
import { FINDINGS } from '../text/words.ts';

/** One line of a run's timeline. Its look's label says what happened. */
export interface Moment extends Look {
  readonly at: string;
  /** Those that are not text are left out. */
  readonly details?: readonly (string | false | null)[];
  /** Someone's own words. */
  readonly reason?: string | null;
}

/** A report that took longer than this to arrive is worth a remark. */
const DELAYED = 2000;

const distance = (from: string, to: string): number => Date.parse(to) - Date.parse(from);

function ofAttempt(attempt: AttemptStoryFragment, { deadline }: RunStoryFragment): Moment[] {
  const { state, startedAt, finishedAt, recordedAt, resolution, errorCode, duration } = attempt;
  const name = `Attempt ${attempt.number}`;
  const inputs = [
    attempt.revision && `revision ${attempt.revision}`,
    attempt.snapshot && `snapshot ${attempt.snapshot}`,
  ];
  const moments: Moment[] = [];
  if (startedAt) {
    moments.push({ ...STATE.RUNNING, at: startedAt, label: `${name} started`, details: inputs });
  }
  if (state !== 'RUNNING') {
    const at = finishedAt ?? attempt.leaseExpiresAt ?? recordedAt;
    const margin = distance(at, deadline);
    moments.push({
      ...STATE[state],
      at,
      label: `${name} ${state === 'UNCERTAIN' ? 'became uncertain' : state.toLowerCase()}`,
      details: [
        errorCode,
        duration && `took ${spanOf(duration)}`,
        state === 'SUCCEEDED' && `${span(margin)} ${margin < 0 ? 'after' : 'before'} the deadline`,
        attempt.counts && counts(attempt.counts),
        ...(startedAt ? [] : ['no start was reported', ...inputs]),
        distance(at, recordedAt) > DELAYED && `recorded ${span(distance(at, recordedAt))} later`,
      ],
    });
  }
  if (resolution) {
    const { at, actor, committed, reason } = resolution;
    const label = `${actor} found that attempt ${attempt.number} ${committed ? 'committed' : 'did not commit'}`;
    moments.push({ at, label, reason, shape: 'eye', tone: 'quiet' });
  }
  return moments;
}

function ofDecision({ decision }: RunStoryFragment): Moment[] {
  if (!decision) return [];
  const { observedAt: at, finding, observedState, action, enforced } = decision;
  return [
    {
      at,
      label: `The watchdog observed: ${FINDINGS[finding].toLowerCase()}`,
      shape: 'eye',
      tone: 'quiet',
      details: [`the run’s state was ${observedState}`, `key ${decision.actor}`],
    },
    {
      ...ACTION[action],
      at,
      label: `Decision: ${ACTION[action].label.toLowerCase()}`,
      details: [
        enforced ? 'enforced' : 'not enforced, in shadow mode',
        decision.duringOutage && 'during an outage of the ledger',
        decision.tolerated && 'within the job’s tolerance',
        `under version ${decision.policyVersion}`,
      ],
    },
  ];
}

function ofIncident({ incident, opensAt }: RunStoryFragment): Moment[] {
  if (!incident) return [];
  const { id, openedAt, resolvedAt } = incident;
  const deliveries = nodesOf(incident.deliveries)
    .filter(({ createdAt }) => createdAt >= opensAt)
    .reverse()
    .map(({ state, channel, notification, tries, lastError, createdAt, endedAt }): Moment => ({
      ...DELIVERY[state],
      ...(state === 'SENT' && { shape: 'send', tone: 'quiet' }),
      at: endedAt ?? createdAt,
      label: `${DELIVERY[state].label}: ${notification.type} to ${channel}`,
      details: [tries > 0 && plural(tries, 'try', 'tries'), lastError],
    }));
  return [
    { at: openedAt, label: `Incident ${id} opened`, shape: 'bang', tone: 'warn' },
    ...(resolvedAt
      ? [{ ...HEALTH.ON_TIME, at: resolvedAt, label: `Incident ${id} resolved` }]
      : []),
    ...deliveries,
  ];
}

const EVENTS: Partial<Record<string, string>> = {
  RUN_ANNOUNCED: 'Announced',
  START_REFUSED: 'A start was refused',
  RUN_SKIPPED: 'Skipped',
};

/** All that is known of a run, oldest first. Moments of one instant keep the order of cause. */
export function momentsOf(run: RunStoryFragment, { events, outages }: RunQuery): Moment[] {
  const { window, deadline, opensAt, health, policy } = run;
  const missed = health === 'LATE' || health === 'OVERDUE';
  const moments: Moment[] = [
    { ...HEALTH.PENDING, at: window, label: 'Window', details: [`grace ${spanOf(policy.grace)}`] },
    ...nodesOf(outages)
      .filter(({ startedAt, endedAt }) => startedAt <= deadline && endedAt >= opensAt)
      .map(({ startedAt, endedAt }) => ({
        ...OUTAGE,
        at: startedAt,
        details: [`workers may not have been heard for ${span(distance(startedAt, endedAt))}`],
      })),
    ...nodesOf(events).map(({ at, type, actor, reason }) => ({
      ...STATE.SKIPPED,
      at,
      label: EVENTS[type] ?? type,
      details: [actor && `key ${actor}`],
      reason,
    })),
    ...run.attempts.flatMap((attempt) => ofAttempt(attempt, run)),
    {
      at: deadline,
      label: missed ? 'Deadline missed' : 'Deadline',
      shape: missed ? 'cross' : 'flag',
      tone: missed ? 'bad' : 'quiet',
      details: [missed && run.attempts.length === 0 && 'no attempt was reported'],
    },
    ...ofDecision(run),
    ...ofIncident(run),
  ];
  return moments.sort((a, b) => distance(b.at, a.at));
}
