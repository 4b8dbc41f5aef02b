import type { World } from '../world/world.ts';
import type {
  DatabaseReader,
  Decision,
  Hold,
  JobVersion,
  Outage,
  Pause,
  Run,
} from './database-reader.ts';

export interface Interval {
  readonly startedAt: number;
  readonly endedAt: number;
}

export const isOnTime = ({ state, finishedAt, deadline }: Run) =>
  state === 'SUCCEEDED' && finishedAt! <= deadline;

/** Whether a freeze is for trouble that its cohort may share, and so must end without a resume. */
export const clearsItself = ({ signal, rule }: Pick<Hold, 'signal' | 'rule'>) =>
  signal === 'FREEZE' && ['CONTROL', 'OUTAGE', 'WIDESPREAD'].includes(rule!);

export const isAutomaticRollback = ({ signal, runId }: Hold) =>
  signal === 'ROLLBACK' && runId !== null;

/** State that the checks share: the time, and the job versions, holds and decisions so far. */
export class History {
  /** The ledger's time: the highest reading of its clock at any commit so far. */
  now = 0;
  /** As of the last commit. A commit replaces each list, so a check can keep an earlier one. */
  versions: readonly JobVersion[] = [];
  holds: readonly Hold[] = [];
  outages: readonly Outage[] = [];
  pauses: readonly Pause[] = [];
  readonly decisions = new Map<string, Decision>();

  constructor(
    private readonly world: World,
    private readonly database: DatabaseReader,
  ) {
    world.on('committed', (wallClock, tables) => {
      this.now = Math.max(this.now, wallClock);
      this.readChanges(tables);
    });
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

  holdsOn(run: Run) {
    const { experiment } = this.versionOf(run);
    return this.holds.filter(
      (hold) => hold.experiment === experiment && hold.cohort === run.cohort,
    );
  }

  /** When the run's cohort was last resumed, or 0. */
  resumedAt(run: Run) {
    const resumed = this.holdsOn(run).filter((hold) => !hold.cleared && !this.wasWithdrawn(hold));
    return Math.max(0, ...resumed.map(({ endedAt }) => endedAt ?? 0));
  }

  /** The rollbacks that were in force at any time between a run's window and its deadline. */
  rollbacksDuring(run: Run) {
    return this.holdsOn(run).filter(
      ({ signal, startedAt, endedAt }) =>
        signal === 'ROLLBACK' && startedAt < run.deadline && (endedAt ?? Infinity) > run.window,
    );
  }

  wasWithdrawn({ endedAt, withdrawal }: Hold) {
    return endedAt !== null && withdrawal !== null;
  }

  /** No simulated job changes its experiment or its control. */
  controlOf(experiment: string | null) {
    const named = this.versions.find((each) => each.experiment === experiment && each.control);
    return named?.control ?? 'control';
  }

  jobsOf(experiment: string) {
    return [
      ...new Set(this.versions.flatMap((each) => (each.experiment === experiment ? each.job : []))),
    ];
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
    const { database, holds: holdsBefore } = this;
    if (tables.has('outages')) this.outages = database.outages();
    if (tables.has('pauses')) this.pauses = database.pauses();
    if (!['policies', 'holds', 'decisions'].some((table) => tables.has(table))) return;

    const versions = database.versionsAfter(this.versions.length);
    this.versions = [...this.versions, ...versions];
    this.holds = database.holds();
    const holdBefore = ({ id }: Hold) => holdsBefore.find((each) => each.id === id);
    const stored = tables.has('decisions') ? database.decisions() : [];
    const decisionBefore = ({ runId }: Decision) => this.decisions.get(runId);

    this.world.emit('changesCommitted', {
      versions,
      decisions: stored.filter((each) => decisionBefore(each)?.seq !== each.seq),
      withdrawn: stored.filter((each) => each.withdrawal && !decisionBefore(each)?.withdrawal),
      placed: this.holds.filter((hold) => !holdBefore(hold)),
      ended: this.holds.filter((hold) => hold.endedAt !== null && !holdBefore(hold)?.endedAt),
    });
    for (const decision of stored) {
      const first = decisionBefore(decision) ?? decision;
      this.decisions.set(decision.runId, { ...first, withdrawal: decision.withdrawal });
    }
  }
}
