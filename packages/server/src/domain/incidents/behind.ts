// One page for an upstream job and the jobs behind it.
//
// An incident is behind others while upstream trouble that they hold accounts for all of its own.
// Its messages are withheld from each channel that was told of one of those, and that channel gets
// an update of the upstream incident instead. This is checked again at every change and at
// intervals. A channel that no longer qualifies gets `incident.opened`, and every later message.
import { MAX_REPORT_WAIT_MS } from '@runledger/rules';
import type { UpstreamRun } from '../decisions/upstream.ts';
import type { Instant } from '../shared/instant.ts';
import type { AffectedCohort } from './affected-cohort.ts';
import { openWarningsOf } from './cohort-warnings.ts';
import { BATCH_DELAY_MS, type Incident, scheduleReview } from './incident.ts';

/** The longest that a first message waits for an upstream incident that is about to be announced. */
export const MAX_UPSTREAM_WAIT_MS = MAX_REPORT_WAIT_MS + BATCH_DELAY_MS;
const MAX_CATCH_UP_MS = 5 * 60_000;

/** How long a job has to recover after its upstream has, before it gets a message of its own. */
export const catchUpTimeFor = (grace: number): number =>
  Math.max(BATCH_DELAY_MS, Math.min(grace, MAX_CATCH_UP_MS));

/** The run whose work is missing or late. Undefined if the cohort has only other trouble. */
export function missingRunIdOf(affected: AffectedCohort): string | undefined {
  const slow = openWarningsOf(affected).find(({ kind }) => kind === 'SLOW_START');
  if (slow && affected.work !== 'FAILING') return slow.runId;
  return affected.work === null || affected.afterSuccess ? undefined : affected.runId;
}

/** Whether the cohort has no trouble but what its upstream runs account for. */
export const isOnlyBlocked = (affected: AffectedCohort): boolean =>
  affected.upstream.length > 0 &&
  openWarningsOf(affected).every(({ kind }) => kind === 'SLOW_START');

const lacksWork = (affected: AffectedCohort): boolean =>
  affected.status === 'FAILING' &&
  ((affected.work === 'FAILING' && !affected.afterSuccess) ||
    openWarningsOf(affected).some(
      ({ kind }) => kind === 'SLOW_START' || kind === 'FALLBACK_FAILED',
    ));

/**
 * Until when an incident accounts for the trouble of one of its job's runs: Infinity while it lasts,
 * and otherwise the time at which it ended. Null if it does not account for it.
 *
 * @param affected The incident's entry for the run's cohort.
 */
export function accountsUntil(
  incident: Incident,
  affected: AffectedCohort | undefined,
  { standing }: Pick<UpstreamRun, 'standing'>,
  now: Instant,
): Instant | null {
  if (!affected) return null;
  const isHalted = standing === 'HALTED' && affected.action === 'ROLLBACK';
  if (incident.resolvedAt === null && (isHalted || lacksWork(affected))) return Infinity;
  // A time in the future is from a clock that was ahead.
  return affected.status === 'FAILING' || (affected.releasedAt ?? 0) > now
    ? null
    : affected.releasedAt;
}

/** Lists a job behind an incident. The channels get one update for all that are listed meanwhile. */
export function addJobBehind(
  upstream: Incident,
  { id, job }: Incident,
  channels: readonly string[],
  now: Instant,
): Incident {
  const listed = {
    ...upstream,
    jobsBehind: [...upstream.jobsBehind.filter((each) => each.job !== job), { job, incident: id }],
    owesUpdateTo: [...new Set([...upstream.owesUpdateTo, ...channels])],
  };
  return channels.length > 0 ? scheduleReview(listed, now, now + BATCH_DELAY_MS) : listed;
}
