import { type Caller, covers } from '../../domain/access/access.ts';
import {
  type Gate,
  computeExperimentGate,
  computeGate,
  mostSevereGate,
} from '../../domain/gate.ts';
import { isRolledBack } from '../../domain/holds/hold.ts';
import type { Job } from '../../domain/jobs/job.ts';
import { didYouMean } from '../../domain/shared/did-you-mean.ts';
import { MAX_COHORTS, optionalName, parseName } from '../../domain/shared/limits.ts';
import { forbidden, notFound, type Refusal } from '../../domain/shared/refusal.ts';
import { describeStandstill } from '../../domain/status/standstill.ts';
import { mostSevereHold } from '../../store/queries/gates/list-holds.ts';
import { listCohorts } from '../../store/queries/jobs/list-jobs.ts';
import { yieldToEventLoop } from '../../store/queries/shared/slices.ts';
import { groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import type { CallerContext } from '../ledger.ts';
import { activeJobsOf, controlOf } from '../shared/experiment-jobs.ts';
import { UnknownName, withNameSuggestions } from '../shared/suggest-names.ts';
import { loadGateInputs } from './load-gate-inputs.ts';

const COHORTS_PER_SLICE = 500;

export const namesOf = (jobs: readonly Job[]): string[] => jobs.map(({ name }) => name);

/** Returns an experiment's jobs. Throws unless the caller's key covers at least one of them. */
export async function jobsOfExperiment(
  db: Reader,
  caller: Caller,
  experiment: string,
): Promise<Job[]> {
  const jobs = await activeJobsOf(db, experiment);
  if (jobs.some(({ name }) => covers(caller.jobs, name))) return jobs;
  if (caller.jobs) throw forbidden(`This key covers no job of the experiment "${experiment}".`);
  throw new UnknownName('experiment', experiment);
}

export async function unknownCohortError(
  db: Reader,
  caller: Caller,
  { experiment, cohort, jobs }: { experiment: string; cohort: string; jobs: readonly Job[] },
): Promise<Refusal> {
  const visible = namesOf(jobs).filter((name) => covers(caller.jobs, name));
  const hint = didYouMean(
    cohort,
    visible.length > 0 ? await listCohorts(db, visible, MAX_COHORTS) : [],
  );
  return notFound(`The experiment "${experiment}" has no cohort "${cohort}".${hint}`);
}

/** Hides the reason if the caller's key does not cover its job. The signal is never hidden. */
const redactFor = (caller: Caller, gate: Gate): Gate =>
  gate.job === null || covers(caller.jobs, gate.job)
    ? gate
    : { ...gate, job: null, reason: 'The cause is in a job that this key does not cover.' };

/**
 * Calculates the gates of the given cohorts. A miss is first an unwritten window, then an undecided
 * run, then a hold. The three are read in that order, so a commit between two reads cannot hide the
 * miss and leave a gate at ADVANCE.
 */
export async function cohortGates(
  { ledger, caller }: CallerContext,
  experiment: string,
  cohorts: readonly string[],
): Promise<Map<string, Gate>> {
  const { db } = ledger;
  const now = ledger.now();
  const jobs = await jobsOfExperiment(db, caller, experiment);
  const inputs = await loadGateInputs(db, { experiment, jobs, cohorts }, now);
  const reason = describeStandstill(ledger.clockBehindBy);
  const timeStoppedGates: Gate[] = reason ? [{ signal: 'WAIT', reason, job: null }] : [];
  return new Map(
    await Promise.all(
      [...groupBy(inputs, ({ cohort }) => cohort)].map(async ([cohort, cohortInputs]) => {
        const gate = mostSevereGate([
          ...timeStoppedGates,
          computeGate(await holdsOf(db, experiment, cohort), cohortInputs),
        ]);
        return [cohort, redactFor(caller, gate)] as const;
      }),
    ),
  );
}

/**
 * Returns the most severe gate of the experiment's cohorts. It reads them in slices, because one
 * long read would delay reports. It stops at the first slice that holds the experiment up, after which only
 * a hold can make the result more severe.
 */
async function experimentGate(context: CallerContext, experiment: string): Promise<Gate> {
  const { ledger, caller } = context;
  const jobs = namesOf(await jobsOfExperiment(ledger.db, caller, experiment));
  const gates = new Map<string, Gate>();
  for (let name = ''; ;) {
    const cohorts = await listCohorts(ledger.db, jobs, COHORTS_PER_SLICE, { name, number: 0 });
    const slice = [...(await cohortGates(context, experiment, cohorts))];
    for (const [cohort, gate] of slice) gates.set(cohort, gate);
    const isHeldUp = slice.some(([, gate]) => gate.signal !== 'ADVANCE' && !gate.onlySkipped);
    if (isHeldUp || cohorts.length < COHORTS_PER_SLICE) break;
    name = cohorts.at(-1) ?? name;
    await yieldToEventLoop();
  }
  return mostSevereGate([
    computeExperimentGate(gates, await controlOf(ledger.db, experiment)),
    redactFor(caller, computeGate(await mostSevereHold(ledger.db, experiment, jobs), [])),
  ]);
}

async function gateFor(
  context: CallerContext,
  experiment: string,
  cohort: string | null,
): Promise<Gate> {
  const { ledger, caller } = context;
  if (cohort === null) return experimentGate(context, experiment);
  const gate = (await cohortGates(context, experiment, [cohort])).get(cohort);
  if (gate) return gate;

  // A cohort that was rolled back and then removed stays at ROLLBACK, so that nobody serves it.
  const holds = await holdsOf(ledger.db, experiment, cohort);
  if (isRolledBack(holds)) return redactFor(caller, computeGate(holds, []));
  const jobs = await activeJobsOf(ledger.db, experiment);
  throw await unknownCohortError(ledger.db, caller, { experiment, cohort, jobs });
}

export const readGate = (
  context: CallerContext,
  input: { readonly experiment: string; readonly cohort?: string | null },
): Promise<Gate> =>
  withNameSuggestions(
    context,
    gateFor(
      context,
      parseName('experiment', input.experiment),
      optionalName('cohort', input.cohort),
    ),
  );
