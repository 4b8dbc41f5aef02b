import type { GateInput } from '../../domain/gate.ts';
import { currentRevisionOf, type Job } from '../../domain/jobs/job.ts';
import { pauseAt } from '../../domain/jobs/pause.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  type GateInputRow,
  readGateInputs,
  readStreaks,
} from '../../store/queries/gates/gate-inputs.ts';
import { backlogs, runs } from '../../store/tables/index.ts';
import { groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { currentAndPlannedPauses } from '../planning/excuses.ts';

type JobState = Omit<GateInput, keyof GateInputRow | 'streak'> & Pick<GateInput, 'changesAt'>;

export interface Cohorts {
  readonly experiment: string;
  readonly jobs: readonly Job[];
  readonly cohorts: readonly string[];
}

const firstAfter = (now: Instant, instants: readonly (Instant | null)[]): Instant =>
  instants.reduce<Instant>(
    (first, instant) => (instant !== null && instant > now ? Math.min(first, instant) : first),
    Infinity,
  );

async function loadJobStates(
  db: Reader,
  jobs: readonly Job[],
  now: Instant,
): Promise<Map<string, JobState>> {
  const pauses = await currentAndPlannedPauses(db, now);
  const pauseChanges = pauses.flatMap(({ startsAt, endsAt }) => [startsAt, endsAt]);
  const load = async (job: Job): Promise<[string, JobState]> => {
    const current = await db.jobVersion(job.name, job.version);
    const jobBacklogs = await db.all(backlogs, { job: job.name });
    const state = {
      scheduleError: job.scheduleError,
      paused: pauseAt(pauses, job.name, now) !== undefined,
      currentRevision: currentRevisionOf(job, current),
      advanceAfter: current.advanceAfter,
      hasUnwrittenWindow: jobBacklogs.length > 0 || (job.nextDeadline ?? Infinity) <= now,
      changesAt: firstAfter(now, [job.nextDeadline, ...pauseChanges]),
    };
    return [job.name, state];
  };
  return new Map(await Promise.all(jobs.map(load)));
}

/** Loads one input for each job and each of the cohorts that it has, ordered by cohort. */
export async function loadGateInputs(
  db: Reader,
  { experiment, jobs, cohorts }: Cohorts,
  now: Instant,
): Promise<GateInput[]> {
  const states = await loadJobStates(db, jobs, now);
  const stateOf = (job: string): JobState => states.get(job) as JobState;
  const names = [...states.keys()];
  const paused = names.filter((name) => stateOf(name).paused);
  const rows = await readGateInputs(db, { experiment, jobs: names, paused }, cohorts, now);

  const streaks = new Map<string, Map<string, number>>();
  const baking = rows.filter(({ job, newest }) => newest !== null && stateOf(job).advanceAfter > 1);
  for (const [job, ofJob] of groupBy(baking, (row) => row.job)) {
    const { currentRevision: revision, advanceAfter: limit } = stateOf(job);
    const query = { experiment, job, revision, limit, since: 0 };
    streaks.set(
      job,
      await readStreaks(db, { ...query, cohorts: ofJob.map((row) => row.cohort) }, now),
    );
  }
  return Promise.all(
    rows.map(async (row) => ({
      ...row,
      ...stateOf(row.job),
      newest: row.newest === null ? null : await db.require(runs, { id: row.newest }),
      streak: streaks.get(row.job)?.get(row.cohort) ?? null,
      changesAt: Math.min(row.changesAt, stateOf(row.job).changesAt),
    })),
  );
}
