import { hasReportedFailure, type Progress, type RunFacts, type RunState } from './breach.ts';

/** The standings in which an upstream run's work was missing or late. The worst comes first. */
const TROUBLES = ['FAILED', 'HALTED', 'NOT_STARTED', 'UNFINISHED', 'LATE', 'NOT_READY'] as const;

/** How an upstream run stands for a run that needs its work. The worst comes first. */
export const UPSTREAM_STANDINGS = [
  ...TROUBLES,
  ...(['SUCCEEDED', 'FALLBACK', 'SKIPPED', 'NOT_REQUIRED'] as const),
] as const;
export type UpstreamStanding = (typeof UPSTREAM_STANDINGS)[number];

export interface UpstreamProgress extends RunFacts {
  readonly fallbackState: RunState | null;
}

/** What the rules know of one of the jobs that a run's job runs `after`. */
export interface Upstream {
  readonly standing: UpstreamStanding;
  /** Whether another cohort that needs the same upstream run was on time. */
  readonly peerOnTime: boolean;
}

/** When a run needed its upstream's work at the latest: its deadline, or the failure it reported. */
export const neededBy = (run: Progress): number =>
  hasReportedFailure(run) ? Math.min(run.finishedAt ?? Infinity, run.deadline) : run.deadline;

/**
 * A success that came after `neededAt` is trouble, so that the result does not depend on how soon
 * after the deadline a breach is decided.
 */
export function upstreamStandingOf(upstream: UpstreamProgress, neededAt: number): UpstreamStanding {
  const { state, excuse, deadline } = upstream;
  if (upstream.fallbackState === 'SUCCEEDED') return 'FALLBACK';
  if (state === 'SUCCEEDED') {
    const finishedAt = upstream.finishedAt ?? Infinity;
    if (excuse === null && finishedAt > deadline) return 'LATE';
    return finishedAt > neededAt ? 'NOT_READY' : 'SUCCEEDED';
  }
  if (state === 'SKIPPED' || excuse === 'SKIPPED') return 'SKIPPED';
  // The ledger itself stopped this work, and one rollback must not cause another.
  if (excuse === 'ROLLED_BACK') return 'HALTED';
  if (excuse !== null) return 'NOT_REQUIRED';
  if (state === 'SCHEDULED') return 'NOT_STARTED';
  return state === 'FAILED' ? 'FAILED' : 'UNFINISHED';
}

export const isUpstreamTrouble = (standing: UpstreamStanding): boolean =>
  (TROUBLES as readonly UpstreamStanding[]).includes(standing);

/** Whether the upstream's trouble could account for the trouble of a run that needs it. */
export const isBlocking = ({ standing, peerOnTime }: Upstream): boolean =>
  isUpstreamTrouble(standing) && !peerOnTime;
