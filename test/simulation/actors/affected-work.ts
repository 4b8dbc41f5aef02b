import type { World } from '../world/world.ts';

/** Selects work. `reportCohorts` is one call for all cohorts, and names none. */
export type WorkFilter = (job: string, cohort: string | undefined) => boolean;

/** The work that one kind of fault applies to at present. */
export class AffectedWork {
  private readonly faults: { readonly filter: WorkFilter; readonly until: number }[] = [];

  constructor(private readonly world: World) {}

  add(filter: WorkFilter, milliseconds: number) {
    this.faults.push({ filter, until: this.world.now + milliseconds });
  }

  includes(job: string, cohort: string | undefined) {
    const { faultsStopped, now } = this.world;
    return (
      !faultsStopped && this.faults.some(({ filter, until }) => until > now && filter(job, cohort))
    );
  }
}
