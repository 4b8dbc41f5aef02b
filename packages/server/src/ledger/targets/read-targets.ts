import type { Instant } from '../../domain/shared/instant.ts';
import {
  countPending,
  namesForMessage,
  oldestSince,
  type PendingCounts,
} from '../../domain/targets/enforcement.ts';
import {
  isTargetAlive,
  type Target,
  type TargetState,
  targetState,
} from '../../domain/targets/target.ts';
import { unconfirmedCohorts } from '../../store/queries/targets/changes.ts';
import { keptExperiments } from '../../store/queries/targets/kept-experiments.ts';
import { isExperimentKnown } from '../../store/queries/targets/rollbacks.ts';
import type { CallerContext } from '../ledger.ts';
import { allTargets, mayUseTarget } from './target-access.ts';

export interface TargetStatus extends Target, PendingCounts {
  readonly state: TargetState;
  readonly alive: boolean;
  readonly pendingSince: Instant | null;
  readonly pendingCohorts: readonly string[];
}

/** Ordered by name. Runs one statement at a time. */
export async function readTargets({ ledger, caller }: CallerContext): Promise<TargetStatus[]> {
  const { db } = ledger;
  const statuses: TargetStatus[] = [];
  for (const target of await allTargets(db)) {
    if (!(await mayUseTarget(db, caller, target))) continue;
    const unconfirmed = await unconfirmedCohorts(db, target, ledger.now());
    statuses.push({
      ...target,
      ...countPending(unconfirmed),
      state: targetState(target, unconfirmed.length),
      alive: isTargetAlive(target, ledger.now()),
      pendingSince: unconfirmed.length > 0 ? oldestSince(unconfirmed) : null,
      pendingCohorts: namesForMessage(unconfirmed),
    });
  }
  return statuses;
}

export async function readUnknownExperiments(
  { ledger }: CallerContext,
  { experiments }: Target,
): Promise<string[]> {
  const unknown: string[] = [];
  for (const experiment of experiments) {
    if (!(await isExperimentKnown(ledger.db, experiment))) unknown.push(experiment);
  }
  return unknown;
}

export const readKeptExperiments = ({ ledger }: CallerContext, target: Target): Promise<string[]> =>
  keptExperiments(ledger.db, target);
