// Computes gates for any caller. `read-gate.ts` checks the key, and hides what it does not cover.
import {
  computeExperimentGate,
  computeGate,
  type Gate,
  mostSevereGate,
} from '../../domain/gate.ts';
import type { Job } from '../../domain/jobs/job.ts';
import { mostSevereHold } from '../../store/queries/gates/list-holds.ts';
import { listCohorts } from '../../store/queries/jobs/list-jobs.ts';
import { yieldToEventLoop } from '../../store/queries/shared/slices.ts';
import { groupBy } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import { controlOf } from '../shared/experiment-jobs.ts';
import type { Reading } from '../shared/read-cache.ts';
import { type Cohorts, loadGateInputs } from './load-gate-inputs.ts';

const COHORTS_PER_SLICE = 500;

export const namesOf = (jobs: readonly Job[]): string[] => jobs.map(({ name }) => name);

/**
 * Computes the gates of those of the cohorts that the jobs have. A miss is first an unwritten
 * window, then an undecided run, then a hold. The three are read in that order, so a commit between
 * two reads cannot hide the miss and leave a gate at ADVANCE.
 */
export async function gatesOfCohorts(
  reading: Reading,
  cohorts: Cohorts,
): Promise<Map<string, Gate>> {
  const { db, now, standstill } = reading;
  const inputs = await loadGateInputs(db, cohorts, now);
  for (const { changesAt } of inputs) reading.expireBy(changesAt);
  const stopped: Gate[] = standstill ? [{ signal: 'WAIT', reason: standstill, job: null }] : [];
  return new Map(
    await Promise.all(
      [...groupBy(inputs, ({ cohort }) => cohort)].map(async ([cohort, ofCohort]) => {
        const holds = await holdsOf(db, cohorts.experiment, cohort);
        return [cohort, mostSevereGate([...stopped, computeGate(holds, ofCohort)])] as const;
      }),
    ),
  );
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
  const gates = new Map<string, Gate>();
  const overall = async (): Promise<Gate> =>
    computeExperimentGate(gates, await controlOf(db, experiment));

  for (let name = ''; ; await yieldToEventLoop()) {
    const cohorts = await listCohorts(db, namesOf(jobs), COHORTS_PER_SLICE, { name, number: 0 });
    const slice = [...(await gatesOfCohorts(reading, { experiment, jobs, cohorts }))];
    for (const [cohort, gate] of slice) gates.set(cohort, gate);
    if (cohorts.length < COHORTS_PER_SLICE) return overall();
    if (slice.some(([, gate]) => gate.signal !== 'ADVANCE' && !gate.onlySkipped)) {
      const holds = await mostSevereHold(db, experiment, namesOf(jobs));
      return mostSevereGate([await overall(), computeGate(holds, [])]);
    }
    name = cohorts.at(-1) ?? name;
  }
}
