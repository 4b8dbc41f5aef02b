// Turns the runs of other cohorts and jobs into the counts that the rules compare a breach with.
import { MAX_REPORT_WAIT_MS, type Peers, type Standing, standingOf } from '@runledger/rules';
import type { Member } from '../jobs/job.ts';
import type { WithinVersion } from '../planning/due-times.ts';
import type { Run } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';

/** A cohort's consecutive breaches, up to the one that is being decided. */
export interface Series {
  /** The window of the cohort's last on-time run. Null if none is known. */
  readonly lastOnTime: Instant | null;
  readonly firstWindow: Instant;
}

/** Some cohorts of one job that stand alike. */
export interface PeerGroup {
  readonly standing: Standing;
  readonly isControl: boolean;
  readonly count: number;
}

export type CohortPeers = Omit<Peers, 'firstBreach' | 'silentJobs'>;

export function countPeers(groups: Iterable<PeerGroup>): CohortPeers {
  const counts = { ON_TIME: 0, NOT_STARTED: 0, NO_OUTCOME: 0, FAILED: 0 };
  let controlOnTime = null;
  for (const { standing, isControl, count } of groups) {
    counts[standing] += count;
    if (isControl) controlOnTime = standing === 'ON_TIME';
  }
  const silent = counts.NOT_STARTED + counts.NO_OUTCOME;
  const cohorts = silent + counts.ON_TIME + counts.FAILED;
  return { controlOnTime, cohorts, silent, notStarted: counts.NOT_STARTED };
}

/** A cohort of a `within` job that is not rolled back. */
export interface WithinPeer {
  readonly member: Member;
  /** Its recent runs that are required and have not been on time, newest first. */
  readonly unmet: readonly Run[];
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
  { member, unmet }: WithinPeer,
): Standing | undefined {
  if (member.cohort === run.cohort) return standingOf(run);
  const own = unmet.find(({ window }) => window > run.opensAt && window <= run.deadline);
  const { succeededAt, addedAt } = member;
  if ((succeededAt ?? 0) >= firstWindow) {
    return own && own.deadline <= run.deadline ? standingOf(own) : 'ON_TIME';
  }
  const overdueSince = (succeededAt ?? addedAt) + schedule.within + grace;
  const wasInTrouble = lastOnTime !== null && overdueSince <= firstWindow - schedule.within;
  if (wasInTrouble || addedAt >= firstWindow) return undefined;
  return own ? standingOf(own) : 'NOT_STARTED';
}

export interface Silence {
  /** When the run was last heard of by its deadline, or else its window. */
  readonly since: Instant;
  /** When any worker was last heard by the run's deadline. */
  readonly workerHeardAt: Instant;
}

/**
 * Whether another job's silent run fell due while no worker was heard. Before its own deadline it
 * counts only if nobody at all was heard during this run's silence, and it has had time to start.
 */
export function fellDueInSilence(
  other: Pick<Run, 'window' | 'deadline'>,
  { since, workerHeardAt }: Silence,
  now: Instant,
): boolean {
  if (other.deadline <= Math.max(since, workerHeardAt)) return false;
  return (
    other.deadline <= now || (workerHeardAt <= since && other.window + MAX_REPORT_WAIT_MS <= now)
  );
}
