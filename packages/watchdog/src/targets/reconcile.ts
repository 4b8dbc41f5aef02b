import type { TargetLeaseFragment } from '../generated/graphql.ts';
import { type CallOptions, callTarget } from './call-target.ts';
import { type Target, TargetError, type TargetReading, type WantedState } from './target.ts';

const MAX_NAMES_IN_ERROR = 3;

export interface Reconciliation {
  /** The state that was last compared or applied. */
  readonly wanted: WantedState;
  readonly failure: TargetError | undefined;
  readonly wrote: boolean;
  /** Whether a reading showed that a rollback which the target had confirmed was undone. */
  readonly drifted: boolean;
}

const wantedStateOf = ({ version, experiments }: TargetLeaseFragment): WantedState => ({
  version,
  cohorts: [...new Set(experiments.flatMap(({ rolledBack }) => rolledBack))].sort(),
  experiments: experiments.map(({ name, rolledBack }) => ({ name, rolledBack })),
});

function without(names: readonly string[], others: readonly string[]): string[] {
  const excluded = new Set(others);
  return names.filter((name) => !excluded.has(name));
}

function listSome(names: readonly string[]): string {
  const more = names.length - MAX_NAMES_IN_ERROR;
  return names.slice(0, MAX_NAMES_IN_ERROR).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Undefined if the target has the wanted state. */
function describeDifference(reading: TargetReading, { cohorts }: WantedState): string | undefined {
  const served = without(cohorts, reading.off);
  if (served.length > 0) return `it still serves ${listSome(served)}`;
  const stillOff = without(reading.off, cohorts);
  if (stillOff.length > 0) return `it still has ${listSome(stillOff)} switched off`;
  return reading.needsRepair ? 'it still needs repair' : undefined;
}

const hasDrifted = ({ off }: TargetReading, { experiments }: TargetLeaseFragment): boolean =>
  experiments.some(
    ({ rolledBack, unconfirmed }) => without(without(rolledBack, unconfirmed), off).length > 0,
  );

/**
 * Reads a target, applies the wanted state if it differs, and reads it back. It never rejects.
 *
 * @param refreshLease Gets the newest wanted state, or rejects with a TargetError.
 */
export async function reconcile(
  target: Target,
  firstLease: TargetLeaseFragment,
  refreshLease: (version: number) => Promise<TargetLeaseFragment>,
  options: CallOptions,
): Promise<Reconciliation> {
  const result = { wanted: wantedStateOf(firstLease), wrote: false, drifted: false };

  const failure = await callTarget(options, async (context, requireTime) => {
    let lease = firstLease;
    const compare = (reading: TargetReading): string | undefined => {
      result.drifted ||= hasDrifted(reading, lease);
      return describeDifference(reading, result.wanted);
    };

    if (target.read) {
      if (compare(await target.read(context)) === undefined) return;
      // The reading may have been slow, and a cohort may have been resumed meanwhile.
      requireTime();
      lease = await refreshLease(lease.version);
      result.wanted = wantedStateOf(lease);
    }
    requireTime();
    await target.apply(result.wanted, context);
    result.wrote = true;

    const difference = target.read && compare(await target.read(context));
    if (difference) throw new TargetError(`The target accepted the change, but ${difference}.`);
  });
  return { ...result, failure };
}
