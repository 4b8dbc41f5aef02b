import type { World } from '../world/world.ts';
import type {
  DatabaseReader,
  Decision,
  JobVersion,
  LedgerState,
  Pause,
  Run,
} from './database-reader.ts';

export interface Interval {
  readonly startedAt: number;
  readonly endedAt: number;
}

export const overlapsRun = ({ startedAt, endedAt }: Interval, { opensAt, deadline }: Run) =>
  startedAt < deadline && endedAt > opensAt;

export const isOnTime = ({ state, finishedAt, deadline }: Run) =>
  state === 'SUCCEEDED' && finishedAt! <= deadline;

/** State that the checks share: the time, and the job versions, holds and decisions so far. */
export class History {
  /** The ledger's time: the highest reading of its clock at any commit so far. */
  now = 0;
  /** As of the last commit. Each commit replaces the object, so a check can keep an earlier one. */
  state: LedgerState = { versions: [], holds: [], outages: [], runs: [] };
  pauses: readonly Pause[] = [];
  readonly decisions = new Map<string, Decision>();

  private lastDecision = 0;

  constructor(
    private readonly world: World,
    private readonly database: DatabaseReader,
  ) {
    world.on('committed', (wallClock, tables) => {
      this.now = Math.max(this.now, wallClock);
      this.readChanges(tables);
    });
  }

  get versions() {
    return this.state.versions;
  }

  get holds() {
    return this.state.holds;
  }

  versionsOf(job: string) {
    return this.versions.filter((version) => version.job === job);
  }

  currentVersion(job: string) {
    return this.versions.findLast((version) => version.job === job)!;
  }

  versionOf({ job, policyVersion }: Run) {
    return this.versionsOf(job)[policyVersion - 1]!;
  }

  /** The version in force when a window opened. */
  versionAt(job: string, window: number) {
    return this.versions.findLast((version) => version.job === job && version.createdAt < window);
  }

  holdsOn(run: Run, holds = this.holds) {
    const { experiment } = this.versionOf(run);
    return holds.filter((hold) => hold.experiment === experiment && hold.cohort === run.cohort);
  }

  wasPaused(job: string, from: number, to: number) {
    return this.pauses.some(
      ({ jobs, startsAt, endsAt }) => jobs === job && startsAt < to && endsAt > from,
    );
  }

  wasRolledBack({ experiment }: JobVersion, cohort: string, from: number, to: number) {
    return this.holds.some(
      (hold) =>
        hold.experiment === experiment &&
        hold.cohort === cohort &&
        hold.signal === 'ROLLBACK' &&
        hold.startedAt < to &&
        (hold.endedAt ?? Infinity) > from,
    );
  }

  private readChanges(tables: ReadonlySet<string>) {
    const { database, state: before } = this;
    const versions = tables.has('policies') ? database.versionsAfter(before.versions.length) : [];
    const allVersions = versions.length > 0 ? [...before.versions, ...versions] : before.versions;
    this.state = {
      versions: allVersions,
      holds: tables.has('holds') ? database.holds() : before.holds,
      outages: tables.has('outages') ? database.outages() : before.outages,
      runs:
        allVersions.some(({ tolerance }) => tolerance > 0) &&
        (tables.has('runs') || tables.has('policies'))
          ? database.runsOfJobsWithTolerance()
          : before.runs,
    };
    if (tables.has('pauses')) this.pauses = database.pauses();
    const decisions = tables.has('decisions') ? database.decisionsAfter(this.lastDecision) : [];
    this.lastDecision = decisions.at(-1)?.seq ?? this.lastDecision;
    this.world.emit('changesCommitted', { versions, decisions, before });
    for (const decision of decisions) this.decisions.set(decision.runId, decision);
  }
}
