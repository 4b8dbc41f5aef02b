import { setTimeout } from 'node:timers/promises';
import { request } from './api.ts';
import { messageOf } from './failure.ts';
import { TargetsDocument, type TargetsQuery } from './generated/graphql.ts';
import { pluralise } from './output/numbers.ts';
import { printNote } from './output/print.ts';

const WAIT_MS = 3000;
const POLL_INTERVAL_MS = 250;

type Target = TargetsQuery['targets'][number];
export type TargetChange = 'rollback' | 'resume';

export interface PendingTarget extends Pick<Target, 'name' | 'lastError' | 'alive'> {
  /** How many changes of this kind it has not confirmed, in all of its experiments. */
  readonly count: number;
}

async function readPending(experiment: string, change: TargetChange): Promise<PendingTarget[]> {
  const { targets } = await request(TargetsDocument, {});
  return targets.flatMap((target) => {
    const { name, lastError, alive, experiments, keptExperiments } = target;
    const count = change === 'resume' ? target.pendingResumes : target.pendingRollbacks;
    const isServed = [...experiments, ...keptExperiments].includes(experiment.normalize('NFC'));
    return isServed && count > 0 ? { name, count, lastError, alive } : [];
  });
}

/**
 * Gives the experiment's working targets a moment to confirm a change, and resolves to those that
 * have not. The change has been made by now, so a failure here only gives a warning, and null.
 */
export async function waitForTargets(
  experiment: string,
  change: TargetChange,
): Promise<PendingTarget[] | null> {
  const deadline = performance.now() + WAIT_MS;
  try {
    for (;;) {
      const pending = await readPending(experiment, change);
      const isExpected = pending.some(({ alive, lastError }) => alive && lastError === null);
      if (!isExpected || performance.now() >= deadline) return pending;
      await setTimeout(POLL_INTERVAL_MS);
    }
  } catch (error) {
    printNote(
      `runledger: The ${change} is recorded, but the targets' state is unknown. ${messageOf(error)}`,
    );
    return null;
  }
}

export function pendingTargetLines(
  pending: readonly PendingTarget[] | null,
  change: TargetChange,
): string[] {
  if (!pending?.length) return [];
  const effect = change === 'resume' ? 'may still be off' : 'may still be served';
  return [
    ...pending.map(({ name, count, lastError, alive }) =>
      [
        `${name} has not confirmed ${pluralise(count, change)}, so ${count === 1 ? 'that cohort' : 'those cohorts'} ${effect} there.`,
        ...(alive ? [] : ['No running watchdog has this target.']),
        ...(lastError === null ? [] : [`Last error: ${lastError}`]),
      ].join(' '),
    ),
    'To follow it: runledger targets',
  ];
}
