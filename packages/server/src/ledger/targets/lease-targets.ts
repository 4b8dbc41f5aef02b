import { requireRole } from '../../domain/access/access.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { parseCount, parseLabel } from '../../domain/shared/limits.ts';
import {
  holdsLease,
  isAvailableTo,
  isCheckDue,
  renewTargetLease,
  startTargetLease,
} from '../../domain/targets/lease.ts';
import {
  isSameTarget,
  MAX_TARGETS,
  parseTarget,
  type Target,
  type TargetInput,
} from '../../domain/targets/target.ts';
import { needsSync } from '../../store/queries/targets/changes.ts';
import { servedExperiments } from '../../store/queries/targets/kept-experiments.ts';
import { isExperimentKnown } from '../../store/queries/targets/rollbacks.ts';
import { targetCohorts, targets } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import type { CallerContext } from '../ledger.ts';
import { syncTarget } from './sync-target.ts';
import { allTargets, mayUseTarget } from './target-access.ts';

export interface WantedExperiment {
  readonly name: string;
  readonly rolledBack: readonly string[];
  /** Those of `rolledBack` that the target has not confirmed. */
  readonly unconfirmed: readonly string[];
}

export interface TargetLease {
  readonly name: string;
  readonly version: number;
  readonly experiments: readonly WantedExperiment[];
}

/**
 * A ledger that knows none of the target's experiments may be the wrong one, or a new and empty one.
 * Its lack of rollbacks must not switch cohorts on.
 */
async function knowsAnyExperiment(db: Reader, target: Target): Promise<boolean> {
  for (const experiment of await servedExperiments(db, target))
    if (await isExperimentKnown(db, experiment)) return true;
  return false;
}

async function isDue(db: Reader, target: Target, holder: string, now: Instant): Promise<boolean> {
  if (!isAvailableTo(target, holder, now)) return false;
  return (
    (isCheckDue(target, now) || (await needsSync(db, target))) && knowsAnyExperiment(db, target)
  );
}

async function grantLease(
  tx: Transaction,
  before: Target,
  lease: (target: Target, now: Instant) => Target,
): Promise<TargetLease> {
  const target = lease(await syncTarget(tx, before), tx.now);
  tx.put(targets, target);
  const rows = await tx.all(targetCohorts, { target: target.name });
  const experiments = (await servedExperiments(tx, target)).map((name) => {
    const off = rows.filter(({ experiment, rolledBack }) => experiment === name && rolledBack);
    return {
      name,
      rolledBack: off.map(({ cohort }) => cohort).sort(),
      unconfirmed: off.flatMap(({ cohort, confirmed }) => (confirmed ? [] : cohort)).sort(),
    };
  });
  return { name: target.name, version: target.version, experiments };
}

/**
 * Leases those of the caller's targets that are due. A target is left out if it was last registered
 * with other settings, because the caller would then write its wanted state to the wrong flag.
 */
export async function leaseTargets(
  { ledger, caller }: CallerContext,
  inputs: readonly TargetInput[],
  watchdog: string,
): Promise<TargetLease[]> {
  requireRole(caller, 'WATCHDOG');
  parseCount('The number of targets', inputs.length, 0, MAX_TARGETS);
  const holder = parseLabel('watchdog', watchdog);
  const given = new Map(inputs.map(parseTarget).map((settings) => [settings.name, settings]));

  async function findDue(db: Reader, now: Instant): Promise<Target[]> {
    const due: Target[] = [];
    for (const target of await allTargets(db)) {
      const settings = given.get(target.name);
      if (!settings || !isSameTarget(target, settings)) continue;
      if ((await mayUseTarget(db, caller, target)) && (await isDue(db, target, holder, now)))
        due.push(target);
    }
    return due;
  }

  if ((await findDue(ledger.db, ledger.now())).length === 0) return [];
  return ledger.write(async (tx) => {
    const leases: TargetLease[] = [];
    for (const target of await findDue(tx, tx.now))
      leases.push(
        await grantLease(tx, target, (synced, now) => startTargetLease(synced, holder, now)),
      );
    return leases;
  });
}

/** Exchanges a lease for one with the newest wanted state. Null if the caller has lost the lease. */
export function refreshTargetLease(
  { ledger, caller }: CallerContext,
  input: TargetInput,
  version: number,
): Promise<TargetLease | null> {
  requireRole(caller, 'WATCHDOG');
  const settings = parseTarget(input);

  return ledger.write(async (tx) => {
    const target = await tx.get(targets, { name: settings.name });
    if (!target || !holdsLease(target, version) || !isSameTarget(target, settings)) return null;
    if (!(await mayUseTarget(tx, caller, target))) return null;
    return grantLease(tx, target, renewTargetLease);
  });
}
