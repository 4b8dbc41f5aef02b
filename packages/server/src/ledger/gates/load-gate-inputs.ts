import type { GateInput } from '../../domain/gate.ts';
import { currentRevisionOf, type Job } from '../../domain/jobs/job.ts';
import { pauseAt } from '../../domain/jobs/pause.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  type GateInputRow,
  readGateInputs,
  readStreaks,
} from '../../store/queries/gates/gate-inputs.ts';
import { currentAndPlannedPauses } from '../../store/queries/jobs/list-pauses.ts';
import { backlogs } from '../../store/tables/index.ts';
import { groupBy, type Reader } from '../../store/unit-of-work/reader.ts';

type JobState = Omit<GateInput, keyof GateInputRow | 'streak'> & Pick<GateInput, 'changesAt'>;

/** Some cohorts of one experiment, with its current jobs. */
export interface Selection {
  readonly experiment: string;
  readonly jobs: readonly Job[];
  /** Null selects all of them. */
  readonly cohorts: readonly string[] | null;
}

const firstAfter = (now: Instant, instants: readonly (Instant | null)[]): Instant =>
  instants.reduce<Instant>(
    (first, instant) => (instant !== null && instant > now ? Math.min(first, instant) : first),
    Infinity,
  );

async function loadJobStates(
  db: Reader,
  selections: readonly Selection[],
  now: Instant,
): Promise<Map<string, JobState>> {
  const loadingPauses = currentAndPlannedPauses(db, now);
  const load = async (experiment: string, job: Job): Promise<[string, JobState]> => {
    const [pauses, current, jobBacklogs] = await Promise.all([
      loadingPauses,
      db.jobVersion(job.name, job.version),
      db.all(backlogs, { job: job.name }),
    ]);
    const pauseChanges = pauses.flatMap(({ startsAt, endsAt }) => [startsAt, endsAt]);
    const state = {
      experiment,
      scheduleError: job.scheduleError,
      paused: pauseAt(pauses, job.name, now) !== undefined,
      currentRevision: currentRevisionOf(job, current),
      advanceAfter: current.advanceAfter,
      hasUnwrittenWindow: jobBacklogs.length > 0 || (job.nextDeadline ?? Infinity) <= now,
      changesAt: firstAfter(now, [job.nextDeadline, ...pauseChanges]),
    };
    return [job.name, state];
  };
  return new Map(
    await Promise.all(
      selections.flatMap(({ experiment, jobs }) => jobs.map((job) => load(experiment, job))),
    ),
  );
}

/** Loads one input for each job and each of the cohorts that it has, ordered by cohort. */
export async function loadGateInputs(
  db: Reader,
  selections: readonly Selection[],
  now: Instant,
): Promise<GateInput[]> {
  if (selections.every(({ jobs }) => jobs.length === 0)) return [];
  const states = await loadJobStates(db, selections, now);
  const stateOf = (job: string): JobState => states.get(job) as JobState;
  const paused = [...states.keys()].filter((name) => stateOf(name).paused);
  const members = selections.map(({ jobs, cohorts }) => ({
    jobs: jobs.map(({ name }) => name),
    cohorts,
  }));
  const rows = await readGateInputs(db, members, paused, now);

  const streaks = new Map<string, Map<string, number>>();
  const baking = rows.filter(({ job, newest }) => newest !== null && stateOf(job).advanceAfter > 1);
  for (const [job, ofJob] of groupBy(baking, (row) => row.job)) {
    const { currentRevision: revision, advanceAfter: limit } = stateOf(job);
    const cohorts = ofJob.map((row) => row.cohort);
    streaks.set(job, await readStreaks(db, { job, cohorts, revision, limit, since: 0 }, now));
  }
  // Spreading two objects into one would be ten times slower.
  return rows.map((row) =>
    Object.assign({}, row, stateOf(row.job), {
      streak: streaks.get(row.job)?.get(row.cohort) ?? null,
      changesAt: Math.min(row.changesAt, stateOf(row.job).changesAt),
    }),
  );
}
