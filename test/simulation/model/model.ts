// The model states the promises afresh, from what really happened and what is on disk. It imports
// no rule of the product's, so a mistake in one is not repeated here.
import type { World } from '../world/world.ts';
import { checkAcknowledged } from './acknowledged.ts';
import type { Books, Snapshot } from './books.ts';
import { checkDeadlines } from './deadlines.ts';
import { checkDecisions } from './decisions.ts';
import { checkExcuses } from './excuses.ts';
import { checkGuardedWork } from './guarded-work.ts';
import type { History } from './history.ts';
import { checkNotifications } from './notifications.ts';
import { checkOneRun } from './one-run.ts';
import { checkOutcomes } from './outcomes.ts';
import { checkPlainWork } from './plain-work.ts';
import { checkRetention } from './retention.ts';
import { checkRollbacks } from './rollbacks.ts';
import { checkTenantData } from './tenant-data.ts';
import { tapWire } from './wire.ts';

export interface Model {
  readonly world: World;
  readonly books: Books;
  readonly history: History;
  readonly check: (holds: unknown, claim: string, evidence: unknown) => void;
  /** Adds to what must come true once the faults stop. It answers with what is still missing. */
  readonly eventually: (claim: string, missing: (snapshot: Snapshot) => unknown) => void;
}

const CHECKS = [
  checkAcknowledged,
  checkOutcomes,
  checkOneRun,
  checkDeadlines,
  checkDecisions,
  checkExcuses,
  checkRollbacks,
  checkGuardedWork,
  checkPlainWork,
  checkNotifications,
  checkTenantData,
  checkRetention,
];

/** Starts checking. Returns the way to ask what has yet to settle. */
export function startModel(world: World, books: Books, history: History) {
  const awaited: Parameters<Model['eventually']>[] = [];
  const model: Model = {
    ...{ world, books, history },
    check(holds, claim, evidence) {
      if (!holds) world.violate(claim, JSON.stringify(evidence));
    },
    eventually: (...goal) => void awaited.push(goal),
  };
  tapWire(model);
  for (const start of CHECKS) start(model);

  return (snapshot: Snapshot) => {
    for (const [claim, find] of awaited) {
      const missing = find(snapshot);
      if (missing !== undefined) return { claim, evidence: JSON.stringify(missing) };
    }
    return undefined;
  };
}
