import { fetchAllPages, request } from '../api.ts';
import {
  ActiveHoldsDocument,
  type ActiveHoldsQuery,
  BeforeResumeDocument,
  CohortsOfIncidentDocument,
  GateDocument,
  RolledBackCohortsDocument,
} from '../generated/graphql.ts';

export type Hold = ActiveHoldsQuery['page']['edges'][number]['node'];

/** With neither `cohorts` nor `incident`, it is every cohort of the experiment. */
export interface CohortSelector {
  readonly experiment: string;
  readonly cohorts: readonly string[] | undefined;
  readonly incident: string | undefined;
}

export interface SelectedHolds {
  /** An event cursor from before the holds were read. */
  readonly asOf: string;
  /** The holds of the selected cohorts that a job still has. */
  readonly holds: readonly Hold[];
  /** The selected cohorts that are rolled back, and that no job has any more. */
  readonly removed: readonly string[];
}

async function cohortsOfIncident(id: string, experiment: string): Promise<string[]> {
  const affected = await fetchAllPages(async (after) => {
    const { incident } = await request(CohortsOfIncidentDocument, { id, after });
    if (!incident) throw new Error(`There is no incident ${id}.`);
    if (incident.job.experiment !== experiment) {
      throw new Error(`Incident ${id} is of a job that is not in the experiment "${experiment}".`);
    }
    return incident;
  });
  return affected.map(({ cohort }) => cohort);
}

/** Reads the holds that a resume would end. */
export async function readSelection(selector: CohortSelector): Promise<SelectedHolds> {
  const { experiment, cohorts, incident } = selector;
  const { latestCursor, experiment: found } = await request(BeforeResumeDocument, { experiment });
  // The gate refuses an unknown experiment, and suggests a name.
  if (!found) await request(GateDocument, { experiment });

  const names = incident === undefined ? cohorts : await cohortsOfIncident(incident, experiment);
  const selected = names && new Set(names);
  const isSelected = (cohort: string): boolean => selected?.has(cohort) ?? true;

  const rolledBack = await fetchAllPages(
    async (after) => (await request(RolledBackCohortsDocument, { experiment, after })).experiment,
    ({ name }) => isSelected(name),
  );
  const holds = await fetchAllPages(
    (after) => request(ActiveHoldsDocument, { after }),
    (hold) => hold.experiment === experiment && isSelected(hold.cohort),
  );
  const current = new Set(holds.map(({ cohort }) => cohort));
  const removed = rolledBack.map(({ name }) => name).filter((name) => !current.has(name));
  return { asOf: latestCursor, holds, removed };
}
