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
import { OperatorCommands } from './operator-commands.ts';

export interface Interval {
  readonly startedAt: number;
  readonly endedAt: number;
}

/** One trial of one hold. The ledger keeps only a hold's last trial, and the model keeps them all. */
export interface Trial extends Pick<Hold, 'experiment' | 'cohort'> {
  readonly holdId: number;
  readonly startedAt: number;
  /** Infinity while it goes on. */
  endedAt: number;
  /** It is "dropped" if its hold is resumed, withdrawn or cleared first. */
  result?: 'passed' | 'failed' | 'dropped';
}

export const isOnTime = ({ state, finishedAt, deadline }: Run) =>
  state === 'SUCCEEDED' && finishedAt! <= deadline;

/** Whether a freeze is for trouble that its cohort may share, and so must end without a resume. */
export const clearsItself = ({ signal, rule }: Pick<Hold, 'signal' | 'rule'>) =>
  signal === 'FREEZE' && ['CONTROL', 'UPSTREAM', 'OUTAGE', 'WIDESPREAD'].includes(rule!);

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
  readonly trials: Trial[] = [];
  readonly commands: OperatorCommands;

  /** The periods in which a rollback halted the work. A trial divides a rollback into two. */
  private halts: readonly Hold[] = [];

  /** The runs whose start a rollback really kept from its work. */
  private readonly haltedStarts = new Set<string | undefined>();

  constructor(
    private readonly world: World,
    private readonly database: DatabaseReader,
  ) {
    this.commands = new OperatorCommands(world);
    world.on('committed', (wallClock, tables) => {
      this.now = Math.max(this.now, wallClock);
      this.readChanges(tables);
    });
    world.on('reportAcknowledged', ({ job, cohort }, { runId, status }) => {
      if (status !== 'HALTED' && status !== 'FALLBACK') return;
      if (this.hasBeenHalted(this.currentVersion(job), cohort!, Infinity))
        this.haltedStarts.add(runId);
    });
  }

  /** A worker whose clock is ahead of the ledger's can be halted by a rollback that ends before the window. */
  wasStartHalted(job: string, cohort: string, window: number) {
    return this.haltedStarts.has(`${job}/${cohort}/${new Date(window).toISOString()}`);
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

  trialsOf(experiment: string | null, cohort: string) {
    return this.trials.filter((each) => each.experiment === experiment && each.cohort === cohort);
  }

  /** The hold's trial, if one is going on. */
  trialOf({ id }: Hold) {
    return this.trials.find(({ holdId, result }) => holdId === id && !result);
  }

  /** When an operator last resumed the run's cohort or put it on trial, or 0. */
  resumedAt(run: Run) {
    return this.lastRelease(this.versionOf(run).experiment, run.cohort);
  }

  lastRelease(experiment: string | null, cohort: string) {
    // A freeze that has cleared affects nothing any more, and neither does its trial.
    const trials = this.trialsOf(experiment, cohort).filter(
      ({ holdId }) => !this.holds.some(({ id, cleared }) => id === holdId && cleared),
    );
    const resumed = this.holds.filter(
      (hold) => hold.experiment === experiment && hold.cohort === cohort && this.wasResumed(hold),
    );
    return Math.max(
      0,
      ...resumed.map((hold) => hold.endedAt!),
      ...trials.map((each) => each.startedAt),
    );
  }

  /** When each of the cohort's holds ended, and each of its trials began. */
  releasesOf(experiment: string | null, cohort: string) {
    return [
      ...this.holds.flatMap((hold) =>
        hold.experiment === experiment && hold.cohort === cohort ? (hold.endedAt ?? []) : [],
      ),
      ...this.trialsOf(experiment, cohort).map(({ startedAt }) => startedAt),
    ];
  }

  /** The rollbacks that halted the work at any time between a run's window and its deadline. */
  rollbacksDuring(run: Run) {
    return this.haltsDuring(this.versionOf(run), run.cohort, run.window, run.deadline);
  }

  wasResumed(hold: Hold) {
    const hasPassed = this.trials.some(
      (each) => each.holdId === hold.id && each.result === 'passed',
    );
    return hold.endedAt !== null && !hold.cleared && !this.wasWithdrawn(hold) && !hasPassed;
  }

  wasWithdrawn({ endedAt, withdrawal }: Hold) {
    return endedAt !== null && withdrawal !== null;
  }

  /** No simulated job changes its experiment or its control. */
  controlOf(experiment: string | null) {
    const named = this.versions.find((each) => each.experiment === experiment && each.control);
    return named?.control ?? 'control';
  }

  /** No simulated job changes the job that it runs after. */
  upstreamOf(job: string) {
    return this.currentVersion(job).upstream ?? undefined;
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

  /** Whether the cohort must not be served at present, on trial or not. */
  isRolledBack(experiment: string, cohort: string) {
    return this.holds.some(
      (hold) =>
        hold.experiment === experiment &&
        hold.cohort === cohort &&
        hold.signal === 'ROLLBACK' &&
        hold.endedAt === null,
    );
  }

  /** Whether a rollback halted the cohort's work at any time between the two. */
  wasHalted(version: JobVersion, cohort: string, from: number, to: number) {
    return this.haltsDuring(version, cohort, from, to).length > 0;
  }

  /** Whether one rollback has halted the cohort's work ever since before that time. */
  hasBeenHalted(version: JobVersion, cohort: string, since: number) {
    return this.haltsDuring(version, cohort, 0, since).some(({ endedAt }) => endedAt === null);
  }

  private haltsDuring({ experiment }: JobVersion, cohort: string, from: number, to: number) {
    return this.halts.filter(
      (halt) =>
        halt.experiment === experiment &&
        halt.cohort === cohort &&
        halt.startedAt < to &&
        (halt.endedAt ?? Infinity) > from,
    );
  }

  private haltsOf(rollback: Hold): Hold[] {
    const trials = this.trials.filter(({ holdId }) => holdId === rollback.id);
    const failures = trials.flatMap(({ result, endedAt }) => (result === 'failed' ? endedAt : []));
    return [rollback.startedAt, ...failures].map((startedAt, index) => {
      const next = trials[index];
      return { ...rollback, startedAt, ...(next && { endedAt: next.startedAt, withdrawal: null }) };
    });
  }

  private readTrials(holdBefore: (hold: Hold) => Hold | undefined) {
    const [trialsStarted, trialsEnded]: [Trial[], Trial[]] = [[], []];
    const end = (trial: Trial, result: Trial['result'], endedAt: number) =>
      trialsEnded.push(Object.assign(trial, { result, endedAt }));

    for (const hold of this.holds) {
      const { id: holdId, experiment, cohort, trialStartedAt: startedAt, trialEndedAt } = hold;
      if (startedAt === null) continue;
      const before = holdBefore(hold);
      let trial = this.trialOf(hold);
      if (
        startedAt !== before?.trialStartedAt ||
        (!trial && (trialEndedAt ?? hold.endedAt) === null)
      ) {
        // One commit can both fail a trial and start the next.
        if (trial) end(trial, 'failed', startedAt);
        trial = { holdId, experiment, cohort, startedAt, endedAt: Infinity };
        this.trials.push(trial);
        trialsStarted.push(trial);
      }
      if (!trial) continue;
      if (hold.endedAt !== null) {
        const isResumed = this.commands.inProgressFor(hold).some(({ name }) => name === 'resume');
        const isDropped = isResumed || hold.cleared || this.wasWithdrawn(hold);
        end(trial, isDropped ? 'dropped' : 'passed', hold.endedAt);
      } else if (trialEndedAt !== null) end(trial, 'failed', trialEndedAt);
    }
    return { trialsStarted, trialsEnded };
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

    const trialChanges = this.readTrials(holdBefore);
    this.halts = this.holds.flatMap((hold) =>
      hold.signal === 'ROLLBACK' ? this.haltsOf(hold) : [],
    );

    this.world.emit('changesCommitted', {
      ...trialChanges,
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
