import { covers } from '../../domain/access/access.ts';
import type { Gate, Signal } from '../../domain/gate.ts';
import { isRolledBack } from '../../domain/holds/hold.ts';
import { badInput, Refusal } from '../../domain/shared/refusal.ts';
import {
  listRolledBackCohorts,
  listRolledBackExperiments,
} from '../../store/queries/gates/list-holds.ts';
import { listCohorts, listNames } from '../../store/queries/jobs/list-jobs.ts';
import { yieldToEventLoop } from '../../store/queries/shared/slices.ts';
import { jobs } from '../../store/tables/index.ts';
import { holdsOf } from '../holds/holds.ts';
import type { CallerContext } from '../ledger.ts';
import { activeJobsOf } from '../shared/experiment-jobs.ts';
import { cohortGates, namesOf } from './read-gate.ts';

export const MAX_BULK_COHORTS = 50_000;
const COHORTS_PER_SLICE = 250;
const NAMES_PER_SLICE = 5000;

export type FlagGate = Pick<Gate, 'signal' | 'reason'>;

const REMOVED_COHORT_GATE: FlagGate = {
  signal: 'ROLLBACK',
  reason: 'The cohort was rolled back, and then removed.',
};

/** The refusals that mean that the key covers no current job of the experiment. */
const isExperimentMissing = (error: unknown): boolean =>
  error instanceof Refusal && (error.code === 'NOT_FOUND' || error.code === 'FORBIDDEN');

/** A rollback outlasts the removal of its cohort, and of the experiment's last job. */
async function removedCohortGate(
  { ledger: { db }, caller }: CallerContext,
  experiment: string,
  cohort: string,
): Promise<FlagGate | undefined> {
  if (!isRolledBack(await holdsOf(db, experiment, cohort))) return undefined;
  const everyJob = namesOf(await db.all(jobs, { experiment }));
  const isVisible = caller.jobs === null || everyJob.some((job) => covers(caller.jobs, job));
  return isVisible ? REMOVED_COHORT_GATE : undefined;
}

/**
 * The gate that decides a cohort's flags. Undefined if the experiment has no such cohort. Unlike
 * `readGate` it suggests no similar name, because a service may ask on each of its own requests.
 */
export async function readFlagGate(
  context: CallerContext,
  experiment: string,
  cohort: string,
): Promise<FlagGate | undefined> {
  try {
    const gate = (await cohortGates(context, experiment, [cohort])).get(cohort);
    return gate ?? (await removedCohortGate(context, experiment, cohort));
  } catch (error) {
    const gate =
      isExperimentMissing(error) && (await removedCohortGate(context, experiment, cohort));
    if (gate) return gate;
    throw error;
  }
}

/** Reads an ordered list of names in slices, and stops once it has more than `limit`. */
async function readNames(
  limit: number,
  read: (size: number, after: { name: string; number: number }) => Promise<string[]>,
): Promise<string[]> {
  const names: string[] = [];
  for (;;) {
    await yieldToEventLoop();
    const slice = await read(NAMES_PER_SLICE, { name: names.at(-1) ?? '', number: 0 });
    names.push(...slice);
    if (slice.length < NAMES_PER_SLICE || names.length > limit) return names;
  }
}

/**
 * The cohorts that have flags, by experiment: those of every experiment that the key covers a job
 * of, and those that were rolled back and then removed.
 */
async function listFlagCohorts({ ledger, caller }: CallerContext): Promise<Map<string, string[]>> {
  const { db } = ledger;
  const experiments = new Set([
    ...(await listNames(db, 'experiment', caller.jobs, MAX_BULK_COHORTS + 1)),
    ...(await listRolledBackExperiments(db, caller.jobs)),
  ]);
  const found = new Map<string, string[]>();
  let room = MAX_BULK_COHORTS;
  for (const experiment of [...experiments].sort()) {
    const covered = namesOf(await activeJobsOf(db, experiment)).filter((job) =>
      covers(caller.jobs, job),
    );
    const current =
      covered.length === 0
        ? []
        : await readNames(room, (size, after) => listCohorts(db, covered, size, after));
    const rolledBack = await readNames(room, (size, after) =>
      listRolledBackCohorts(db, experiment, size, after),
    );
    const cohorts = [...new Set([...current, ...rolledBack])];
    room -= cohorts.length;
    if (room < 0) {
      throw badInput(
        `This key covers more than ${MAX_BULK_COHORTS} cohorts, which is too many for one ` +
          'response. Use a key that covers fewer jobs, or ask for single flags.',
      );
    }
    found.set(experiment, cohorts);
  }
  return found;
}

export interface CohortSignal {
  readonly experiment: string;
  readonly cohort: string;
  readonly signal: Signal;
}

/** Reads every cohort's signal, in slices, because one long read would delay reports. */
export async function* readAllSignals(context: CallerContext): AsyncGenerator<CohortSignal[]> {
  for (const [experiment, cohorts] of await listFlagCohorts(context)) {
    for (let start = 0; start < cohorts.length; start += COHORTS_PER_SLICE) {
      await yieldToEventLoop();
      const slice = cohorts.slice(start, start + COHORTS_PER_SLICE);
      const gates = await cohortGates(context, experiment, slice).catch((error: unknown) => {
        if (!isExperimentMissing(error)) throw error;
      });
      const signals = await Promise.all(
        slice.map(async (cohort) => {
          const gate = gates?.get(cohort) ?? (await removedCohortGate(context, experiment, cohort));
          return gate ? [{ experiment, cohort, signal: gate.signal }] : [];
        }),
      );
      yield signals.flat();
    }
  }
}
