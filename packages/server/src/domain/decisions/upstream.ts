// Picks, from the runs of an upstream job that a run needs, the one that the rules and people see.
import {
  isUpstreamTrouble,
  neededBy,
  type Upstream,
  UPSTREAM_STANDINGS,
  upstreamStandingOf,
} from '@runledger/rules';
import type { Member } from '../jobs/job.ts';
import type { Run, RunKey } from '../runs/run.ts';
import type { Instant } from '../shared/instant.ts';

export interface UpstreamRun extends Upstream, RunKey {
  readonly runId: string;
  /** How many of that job's runs are needed. If there are several, this is the worst of them. */
  readonly runCount: number;
  /** When it needs a decision, if it is still a breach then. Null if it has one or needs none. */
  readonly decisionAt: Instant | null;
}

/** A cohort that was added later counts, because its first report can be for an earlier window. */
export const isMemberAt = (member: Member | undefined, window: Instant): boolean =>
  member !== undefined && (member.removedAt ?? Infinity) > window;

/** Runs in trouble come first, and then successes, the newest first. */
export function worstFirst(runs: readonly Run[]): Run[] {
  return runs
    .map((run) => ({ run, rank: UPSTREAM_STANDINGS.indexOf(upstreamStandingOf(run, Infinity)) }))
    .sort(
      (a, b) =>
        a.rank - b.rank ||
        (b.run.finishedAt ?? 0) - (a.run.finishedAt ?? 0) ||
        (a.run.id < b.run.id ? -1 : 1),
    )
    .map(({ run }) => run);
}

/** The on-time runs of a downstream job, by which of an upstream job's runs they needed. */
export class OnTimePeers {
  private readonly needingAll: RunKey[] = [];
  private readonly needingOwn = new Map<string, RunKey[]>();

  /** @param hasOwn Whether the upstream job has its cohort, so that it needed only that run. */
  add(peer: RunKey, hasOwn: boolean): void {
    if (!hasOwn) this.needingAll.push(peer);
    else this.needingOwn.set(peer.cohort, [...(this.needingOwn.get(peer.cohort) ?? []), peer]);
  }

  /** Returns a test of whether one of a run's peers needed the same upstream run as it does. */
  sharedWith(run: Run, since: Instant): (upstream: Run) => boolean {
    const newestOf = (peers: readonly RunKey[]): Instant =>
      peers.reduce(
        (newest, { cohort, window }) =>
          cohort !== run.cohort && window >= since && window <= run.window
            ? Math.max(newest, window)
            : newest,
        -Infinity,
      );
    const newestNeedingAll = newestOf(this.needingAll);
    return ({ cohort, window }) =>
      newestNeedingAll >= window || newestOf(this.needingOwn.get(cohort) ?? []) >= window;
  }
}

/**
 * The first of the needed runs that blocks `run`, or else the first of all.
 *
 * @param needed In the order of `worstFirst`.
 */
export function pickUpstreamRun(
  run: Run,
  needed: readonly [Run, ...Run[]],
  isShared: (upstream: Run) => boolean,
): UpstreamRun {
  const neededAt = neededBy(run);
  const isTrouble = (each: Run): boolean => isUpstreamTrouble(upstreamStandingOf(each, neededAt));
  const found = needed.find((each) => !isTrouble(each) || !isShared(each));
  const picked = found && isTrouble(found) ? found : needed[0];
  const { id: runId, job, cohort, window, deadline, reportWait, decided, excuse } = picked;
  const standing = upstreamStandingOf(picked, neededAt);
  const mayBreach = !decided && excuse === null && isTrouble(picked) && standing !== 'NOT_READY';
  return {
    ...{ runId, job, cohort, window, standing },
    peerOnTime: isTrouble(picked) && isShared(picked),
    runCount: needed.length,
    decisionAt: mayBreach ? deadline + reportWait : null,
  };
}
