import { covers, type Scope } from '../../domain/access/access.ts';
import type { Gate, Signal } from '../../domain/gate.ts';
import { isRolledBack } from '../../domain/holds/hold.ts';
import { badInput } from '../../domain/shared/refusal.ts';
import {
  listRolledBackCohorts,
  listRolledBackExperiments,
} from '../../store/queries/gates/list-holds.ts';
import { listCohorts, listNames } from '../../store/queries/jobs/list-jobs.ts';
import { yieldToEventLoop } from '../../store/queries/shared/slices.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { readCached } from '../access/read-cached.ts';
import { holdsOf } from '../holds/holds.ts';
import type { CallerContext } from '../ledger.ts';
import { activeJobsOf } from '../shared/experiment-jobs.ts';
import type { Reading } from '../shared/read-cache.ts';
import { gatesOfCohorts, namesOf } from './compute-gates.ts';
import { cohortQuery, coversAny, hiddenExperimentError, redactFor } from './read-gate.ts';

export const MAX_BULK_COHORTS = 50_000;
const COHORTS_PER_SLICE = 500;
const NAMES_PER_SLICE = 5000;

export type FlagGate = Pick<Gate, 'signal' | 'reason'>;

const REMOVED_COHORT_GATE: FlagGate = {
  signal: 'ROLLBACK',
  reason: 'The cohort was rolled back, and then removed.',
};

/**
 * The gate that decides a cohort's flags. Undefined if the experiment has no such cohort. Unlike
 * `readGate` it suggests no similar name, because a service may ask on each of its own requests.
 */
export async function readFlagGate(
  context: CallerContext,
  experiment: string,
  cohort: string,
): Promise<FlagGate | undefined> {
  const { ledger, caller } = context;
  const answer = await readCached(context, cohortQuery(experiment), cohort);
  const { gate, removedGate } = answer;
  if (coversAny(caller, answer.jobs)) {
    return gate ? redactFor(caller, gate) : removedGate && REMOVED_COHORT_GATE;
  }
  // A rollback outlasts the removal of the last job that the key covers.
  if (
    (gate ?? removedGate)?.signal === 'ROLLBACK' &&
    (caller.jobs === null || coversAny(caller, await ledger.db.all(jobs, { experiment })))
  ) {
    return REMOVED_COHORT_GATE;
  }
  throw hiddenExperimentError(caller, experiment);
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
async function listFlagCohorts(db: Reader, scope: Scope): Promise<Map<string, string[]>> {
  const experiments = new Set([
    ...(await listNames(db, 'experiment', scope, MAX_BULK_COHORTS + 1)),
    ...(await listRolledBackExperiments(db, scope)),
  ]);
  const found = new Map<string, string[]>();
  let room = MAX_BULK_COHORTS;
  for (const experiment of [...experiments].sort()) {
    const covered = namesOf(await activeJobsOf(db, experiment)).filter((job) => covers(scope, job));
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
export async function* readAllSignals(
  reading: Reading,
  scope: Scope,
): AsyncGenerator<CohortSignal[]> {
  const { db } = reading;
  for (const [experiment, names] of await listFlagCohorts(db, scope)) {
    const all = await activeJobsOf(db, experiment);
    const jobs = all.some(({ name }) => covers(scope, name)) ? all : [];
    for (let start = 0; start < names.length; start += COHORTS_PER_SLICE) {
      await yieldToEventLoop();
      const cohorts = names.slice(start, start + COHORTS_PER_SLICE);
      const gates = await gatesOfCohorts(reading, { experiment, jobs, cohorts });
      const signals = await Promise.all(
        cohorts.map(async (cohort): Promise<CohortSignal[]> => {
          const signal =
            gates.get(cohort)?.signal ??
            (isRolledBack(await holdsOf(db, experiment, cohort)) ? 'ROLLBACK' : undefined);
          return signal ? [{ experiment, cohort, signal }] : [];
        }),
      );
      yield signals.flat();
    }
  }
}
