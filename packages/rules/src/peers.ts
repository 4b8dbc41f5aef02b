import { hasReportedFailure, isOnTime, type Progress } from './breach.ts';

/** The fewest cohorts or jobs whose shared trouble counts as widespread. */
const MIN_WIDESPREAD = 3;

/**
 * How a run stood at its deadline. `NO_OUTCOME` includes a late success, so that the result does not
 * depend on how soon after the deadline the run is looked at.
 */
export type Standing = 'ON_TIME' | 'NOT_STARTED' | 'NO_OUTCOME' | 'FAILED';

export function standingOf(run: Progress): Standing {
  if (isOnTime(run)) return 'ON_TIME';
  if (hasReportedFailure(run)) return 'FAILED';
  const isStarted = run.state !== 'SCHEDULED' && (run.startedAt ?? 0) <= run.deadline;
  return isStarted ? 'NO_OUTCOME' : 'NOT_STARTED';
}

/**
 * What a breach is compared with. A cohort or job is left out if it was already in trouble when this
 * cohort was last on time, and has not been on time since.
 */
export interface Peers {
  /** Null if the control is not among the peers. */
  readonly controlOnTime: boolean | null;
  /** The job's cohorts that owed this window. This and the next two counts include this cohort. */
  readonly cohorts: number;
  /** How many of those had no outcome by the deadline, whether or not they had started. */
  readonly silent: number;
  readonly notStarted: number;
  /** Whether each cohort has windows of its own, as on a `within` schedule. */
  readonly ownWindows: boolean;
  /** Whether this is the cohort's first breach in a row. */
  readonly firstBreach: boolean;
  /** Whether the control was silent meanwhile in other jobs of the experiment. */
  readonly controlSilentElsewhere: boolean;
  /** How many other jobs have been silent too. Zero if any worker was heard meanwhile. */
  readonly silentJobs: number;
}

export interface Comparison {
  readonly isWidespread: boolean;
  readonly explanation: string;
}

const widespread = (explanation: string): Comparison => ({ isWidespread: true, explanation });
const isolated = (explanation: string): Comparison => ({ isWidespread: false, explanation });

const isMost = (count: number, { cohorts }: Peers): boolean =>
  count >= MIN_WIDESPREAD && count > cohorts / 2;

const shareOf = (count: number, { cohorts }: Peers): string => `${count} of ${cohorts} cohorts`;

function compareWithControl(standing: Standing, peers: Peers): Comparison {
  if (!peers.controlOnTime) {
    return widespread(
      peers.ownWindows
        ? 'the control has not been on time since this cohort fell due'
        : 'the control missed this window too',
    );
  }
  // A worker may have died part-way through the cohorts, after it had finished the control.
  return standing === 'NOT_STARTED' && peers.firstBreach && isMost(peers.notStarted, peers)
    ? widespread(`the control was on time, but ${shareOf(peers.notStarted, peers)} never started`)
    : isolated('the control was on time');
}

function compareWithCohorts(peers: Peers): Comparison {
  const share = `${shareOf(peers.silent, peers)} had no outcome by the deadline`;
  return peers.silent === peers.cohorts || isMost(peers.silent, peers)
    ? widespread(share)
    : isolated(`only ${share}`);
}

/** Compares a breach with the first of these that exists: the control, other cohorts, other jobs. */
export function compareWithPeers(run: Progress, peers: Peers | null): Comparison {
  const standing = standingOf(run);
  if (peers && peers.controlOnTime !== null) return compareWithControl(standing, peers);
  if (standing === 'FAILED') return isolated('its worker reported a failure');
  if (peers && peers.cohorts > 1) return compareWithCohorts(peers);
  if (peers?.controlSilentElsewhere)
    return widespread('the control was silent too, in another job');
  return peers && peers.silentJobs >= MIN_WIDESPREAD
    ? widespread(`${peers.silentJobs} other jobs were silent too, and no worker was heard`)
    : isolated('no cohort or job that had been healthy was seen to share the trouble');
}
