import type { World } from '../world/world.ts';
import type { Books, Decision, Hold, Run, Version } from './books.ts';

export interface Stretch {
  readonly startedAt: number;
  readonly endedAt: number;
}

export const touches = ({ startedAt, endedAt }: Stretch, { opensAt, deadline }: Run) =>
  startedAt < deadline && endedAt > opensAt;

export const isOnTime = ({ state, finishedAt, deadline }: Run) =>
  state === 'SUCCEEDED' && finishedAt! <= deadline;

/** What the checks have in common: the time, and what has been defined, decided and done so far. */
export class History {
  /** The ledger's time at its last commit: the latest that its clock has shown at any. */
  now = 0;
  holds: readonly Hold[] = [];
  readonly versions: Version[] = [];
  readonly decisions = new Map<string, Decision>();
  /** The team's own store: the runs whose work has committed. */
  readonly committed = new Set<string>();

  private lastEvent = 0;

  constructor(
    private readonly world: World,
    private readonly books: Books,
  ) {
    world.on('committed', (wallClock) => {
      this.now = Math.max(this.now, wallClock);
      this.readNews();
    });
    world.on('ended', ({ outcome }, runId) => {
      if (runId && outcome?.startsWith('committed')) this.committed.add(runId);
    });
  }

  versionsOf(job: string) {
    return this.versions.filter((version) => version.job === job);
  }

  current(job: string) {
    return this.versions.findLast((version) => version.job === job)!;
  }

  policyOf({ job, policyVersion }: Run) {
    return this.versionsOf(job)[policyVersion - 1]!;
  }

  /** The version in force when a window opened. */
  governing(job: string, window: number) {
    return this.versions.findLast((version) => version.job === job && version.createdAt < window);
  }

  holdsOn(run: Run, holds = this.holds) {
    const { experiment } = this.policyOf(run);
    return holds.filter((hold) => hold.experiment === experiment && hold.cohort === run.cohort);
  }

  private readNews() {
    const { books, lastEvent, holds: holdsBefore } = this;
    this.lastEvent = books.lastEvent()[0]?.seq ?? 0;
    if (this.lastEvent === lastEvent) return;

    const versions = books.versionsAfter(this.versions.length);
    const decisions = books.decisionsAfter(lastEvent);
    this.versions.push(...versions);
    this.holds = books.holds();
    this.world.emit('wrote', { versions, decisions, holdsBefore });
    for (const decision of decisions) this.decisions.set(decision.runId, decision);
  }
}
