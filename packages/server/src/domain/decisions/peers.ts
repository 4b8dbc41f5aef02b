// Turns the runs of other cohorts and jobs into the counts that the rules compare a breach with.
import { type Peers, type Progress, type Standing, standingOf } from '@runledger/rules';
import type { Member } from '../jobs/job.ts';
import type { WithinVersion } from '../planning/due-times.ts';
import type { Run } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';

/** A healthy worker usually starts within this time of its window. */
const TIME_TO_START_MS = 15_000;

/** A cohort's consecutive breaches, up to the one that is being decided. */
export interface Series {
  /** The window of the cohort's last on-time run. Null if none is known. */
  readonly lastOnTime: Instant | null;
  readonly firstWindow: Instant;
}

export type CohortPeers = Pick<Peers, 'controlOnTime' | 'cohorts' | 'silent' | 'notStarted'>;

export class PeerCounter implements CohortPeers {
  controlOnTime: boolean | null = null;
  cohorts = 0;
  silent = 0;
  notStarted = 0;

  add(standing: Standing, isControl: boolean, count = 1): void {
    if (isControl) this.controlOnTime = standing === 'ON_TIME';
    this.cohorts += count;
    if (standing === 'NOT_STARTED' || standing === 'NO_OUTCOME') this.silent += count;
    if (standing === 'NOT_STARTED') this.notStarted += count;
  }
}

/** Cohorts of a `within` job that stand alike. */
export interface WithinPeers extends Pick<Member, 'succeededAt' | 'addedAt'> {
  /** Null if there may be several. */
  readonly cohort: string | null;
  readonly count: number;
  /** Their newest run that is required and has not been on time, if it is recent. */
  readonly unmet: (Progress & { readonly window: Instant }) | null;
}

/**
 * On a `within` schedule each cohort has its own windows, so a peer is in trouble if it has had no
 * success since this cohort's series of breaches began. It is also in trouble if it missed a deadline
 * during this run, and has only just recovered. Undefined if it is no peer.
 */
export function withinStanding(
  { schedule, grace }: WithinVersion,
  run: Run,
  { lastOnTime, firstWindow }: Series,
  { succeededAt, addedAt, unmet }: WithinPeers,
): Standing | undefined {
  const own = unmet && unmet.deadline > run.opensAt && unmet.window <= run.deadline ? unmet : null;
  if ((succeededAt ?? 0) >= firstWindow) {
    return own && own.deadline <= run.deadline ? standingOf(own) : 'ON_TIME';
  }
  const overdueSince = (succeededAt ?? addedAt) + schedule.within + grace;
  const wasInTrouble = lastOnTime !== null && overdueSince <= firstWindow - schedule.within;
  if (wasInTrouble || addedAt >= firstWindow) return undefined;
  return own ? standingOf(own) : 'NOT_STARTED';
}

/**
 * Whether another job's silent run shares a breach's trouble. Before its own deadline it does so only
 * if its window opened during the silence, and it has had time to start.
 */
export const fellDueInSilence = (
  other: Pick<Run, 'window' | 'deadline'>,
  breach: Run,
  silentSince: Instant,
  now: Instant,
): boolean =>
  other.window <= breach.deadline &&
  (other.deadline <= now ||
    (other.window >= silentSince && other.window + TIME_TO_START_MS <= now));
