// Computes gates for any caller. `read-gate.ts` checks the key, and hides what it does not cover.
import {
  computeExperimentGate,
  computeGate,
  type Gate,
  mostSevereGate,
} from '../../domain/gate.ts';
import { isRolledBack } from '../../domain/holds/hold.ts';
import { controlAmong } from '../../domain/jobs/control.ts';
import type { Job } from '../../domain/jobs/job.ts';
import { mostSevereHold } from '../../store/queries/gates/list-holds.ts';
import { listCohorts } from '../../store/queries/jobs/list-jobs.ts';
import { yieldToEventLoop } from '../../store/queries/shared/slices.ts';
import { groupBy } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import type { Reading } from '../shared/read-cache.ts';
import { loadGateInputs, type Selection } from './load-gate-inputs.ts';

export const COHORTS_PER_SLICE = 500;

export const namesOf = (jobs: readonly Job[]): string[] => jobs.map(({ name }) => name);

/**
 * Computes the gates of those of the cohorts that the jobs have, by experiment and cohort. A miss is
 * first an unwritten window, then an undecided run, then a hold. None is read before an earlier one,
 * so a commit between two reads cannot hide the miss and leave a gate at ADVANCE.
 */
export async function gatesOfSelections(
  reading: Reading,
  selections: readonly Selection[],
): Promise<Map<string, Map<string, Gate>>> {
  const { db, now, standstill } = reading;
  const inputs = await loadGateInputs(db, selections, now);
  for (const { changesAt } of inputs) reading.expireBy(changesAt);
  const byCohort = [...groupBy(inputs, (input) => `${input.experiment}/${input.cohort}`).values()];
  const held = byCohort.filter(([{ isHeld }]) => isHeld);
  const holds = new Map(
    await Promise.all(
      held.map(async (ofCohort) => {
        const [{ experiment, cohort }] = ofCohort;
        return [ofCohort, await holdsOf(db, experiment, cohort)] as const;
      }),
    ),
  );

  const stopped: Gate[] = standstill ? [{ signal: 'WAIT', reason: standstill, job: null }] : [];
  const gates = new Map(selections.map(({ experiment }) => [experiment, new Map<string, Gate>()]));
  for (const ofCohort of byCohort) {
    const [{ experiment, cohort }] = ofCohort;
    const gate = mostSevereGate([...stopped, computeGate(holds.get(ofCohort) ?? [], ofCohort)]);
    gates.get(experiment)?.set(cohort, gate);
  }
  return gates;
}

export const gatesOfCohorts = async (
  reading: Reading,
  selection: Selection,
): Promise<Map<string, Gate>> =>
  (await gatesOfSelections(reading, [selection])).get(selection.experiment) as Map<string, Gate>;

/** A cohort that was rolled back and then removed stays at ROLLBACK, so that nobody serves it. */
export async function gateOfRemovedCohort(
  { db }: Reading,
  experiment: string,
  cohort: string,
): Promise<Gate | undefined> {
  const holds = await holdsOf(db, experiment, cohort);
  return isRolledBack(holds) ? computeGate(holds, []) : undefined;
}

/**
 * Computes the most severe gate of the experiment's cohorts. It reads them in slices, because one
 * long read would delay reports. It stops at the first slice that holds the experiment up, after
 * which only a hold can make the result more severe.
 */
export async function gateOfExperiment(
  reading: Reading,
  experiment: string,
  jobs: readonly Job[],
): Promise<Gate> {
  const { db } = reading;
  const versions = await Promise.all(jobs.map(({ name, version }) => db.jobVersion(name, version)));
  const isNarrow = versions.reduce((sum, each) => sum + each.cohortCount, 0) <= COHORTS_PER_SLICE;
  const gates = new Map<string, Gate>();
  const overall = (): Gate => computeExperimentGate(gates, controlAmong(versions));

  for (let name = ''; ;) {
    const cohorts = isNarrow
      ? null
      : await listCohorts(db, namesOf(jobs), COHORTS_PER_SLICE, { name, number: 0 });
    const slice = [...(await gatesOfCohorts(reading, { experiment, jobs, cohorts }))];
    for (const [cohort, gate] of slice) gates.set(cohort, gate);
    if (cohorts === null || cohorts.length < COHORTS_PER_SLICE) return overall();
    if (slice.some(([, gate]) => gate.signal !== 'ADVANCE' && !gate.onlySkipped)) {
      const holds = await mostSevereHold(db, experiment, namesOf(jobs));
      return mostSevereGate([overall(), computeGate(holds, [])]);
    }
    name = cohorts.at(-1) ?? name;
    await yieldToEventLoop();
  }
}
