import { type Caller, covers } from '../../domain/access/access.ts';
import { type Gate, computeGate, type GateInput, mostSevereGate } from '../../domain/gate.ts';
import { isRolledBack } from '../../domain/hold.ts';
import { currentRevisionOf, type Job } from '../../domain/jobs/job.ts';
import { pauseAt } from '../../domain/jobs/pause.ts';
import { didYouMean } from '../../domain/shared/did-you-mean.ts';
import { MAX_COHORTS, optionalName, parseName } from '../../domain/shared/limits.ts';
import { forbidden, notFound, type Refusal } from '../../domain/shared/refusal.ts';
import { describeStandstill } from '../../domain/status/standstill.ts';
import { readGateInputs } from '../../store/queries/gates/gate-inputs.ts';
import { mostSevereHold } from '../../store/queries/gates/list-holds.ts';
import { listCohorts } from '../../store/queries/jobs/list-jobs.ts';
import { yieldToEventLoop } from '../../store/queries/shared/slices.ts';
import { backlogs, runs } from '../../store/tables/index.ts';
import { groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import type { CallerContext } from '../ledger.ts';
import { currentAndPlannedPauses } from '../planning/excuses.ts';
import { activeJobsOf } from '../shared/experiment-jobs.ts';
import { UnknownName, withNameSuggestions } from '../shared/suggest-names.ts';

const COHORTS_PER_SLICE = 500;

type JobState = Pick<
  GateInput,
  'scheduleError' | 'paused' | 'currentRevision' | 'hasUnwrittenWindow'
>;

export const namesOf = (jobs: readonly Job[]): string[] => jobs.map(({ name }) => name);

/** Returns an experiment's jobs. Throws unless the caller's key covers at least one of them. */
export async function jobsOfExperiment(
  db: Reader,
  caller: Caller,
  experiment: string,
): Promise<Job[]> {
  const jobs = await activeJobsOf(db, experiment);
  if (jobs.some(({ name }) => covers(caller.jobs, name))) return jobs;
  if (caller.jobs) throw forbidden(`This key covers no job of the experiment "${experiment}".`);
  throw new UnknownName('experiment', experiment);
}

export async function unknownCohortError(
  db: Reader,
  caller: Caller,
  { experiment, cohort, jobs }: { experiment: string; cohort: string; jobs: readonly Job[] },
): Promise<Refusal> {
  const visible = namesOf(jobs).filter((name) => covers(caller.jobs, name));
  const hint = didYouMean(cohort, await listCohorts(db, visible, MAX_COHORTS));
  return notFound(`The experiment "${experiment}" has no cohort "${cohort}".${hint}`);
}

/** Hides the reason if the caller's key does not cover its job. The signal is never hidden. */
const redactFor = (caller: Caller, gate: Gate): Gate =>
  gate.job === null || covers(caller.jobs, gate.job)
    ? gate
    : { ...gate, job: null, reason: 'The cause is in a job that this key does not cover.' };

/**
 * Calculates the gates of the given cohorts. A miss is first an unwritten window, then an undecided
 * run, then a hold. The three are read in that order, so a commit between two reads cannot hide the
 * miss and leave a gate at ADVANCE.
 */
export async function cohortGates(
  { ledger, caller }: CallerContext,
  experiment: string,
  cohorts: readonly string[],
): Promise<Map<string, Gate>> {
  const { db } = ledger;
  const now = ledger.now();
  const jobs = await jobsOfExperiment(db, caller, experiment);
  const pauses = await currentAndPlannedPauses(db, now);
  const jobStates = new Map(
    await Promise.all(
      jobs.map(async (job) => {
        const current = await db.jobVersion(job.name, job.version);
        const jobBacklogs = await db.all(backlogs, { job: job.name });
        const jobState: JobState = {
          scheduleError: job.scheduleError,
          paused: pauseAt(pauses, job.name, now) !== undefined,
          currentRevision: currentRevisionOf(job, current),
          hasUnwrittenWindow: jobBacklogs.length > 0 || (job.nextDeadline ?? Infinity) <= now,
        };
        return [job.name, jobState] as const;
      }),
    ),
  );

  const paused = namesOf(jobs).filter((name) => jobStates.get(name)?.paused);
  const rows = await readGateInputs(db, { experiment, jobs: namesOf(jobs), paused }, cohorts, now);
  const inputs = await Promise.all(
    rows.map(async (row): Promise<GateInput> => {
      const newest = row.newest === null ? null : await db.require(runs, { id: row.newest });
      return { ...row, ...(jobStates.get(row.job) as JobState), newest };
    }),
  );
  const reason = describeStandstill(ledger.clockBehindBy);
  const timeStoppedGates: Gate[] = reason ? [{ signal: 'WAIT', reason, job: null }] : [];
  return new Map(
    await Promise.all(
      [...groupBy(inputs, ({ cohort }) => cohort)].map(async ([cohort, cohortInputs]) => {
        const gate = mostSevereGate([
          ...timeStoppedGates,
          computeGate(await holdsOf(db, experiment, cohort), cohortInputs),
        ]);
        return [cohort, redactFor(caller, gate)] as const;
      }),
    ),
  );
}

/**
 * Returns the most severe gate of the experiment's cohorts. It reads them in slices, because one
 * long read would delay reports. It stops at the first slice that is not ADVANCE, after which only
 * a hold can make the result more severe.
 */
async function experimentGate(context: CallerContext, experiment: string): Promise<Gate> {
  const { ledger, caller } = context;
  const jobs = namesOf(await jobsOfExperiment(ledger.db, caller, experiment));
  let worst = mostSevereGate([]);
  for (let name = ''; worst.signal === 'ADVANCE';) {
    const cohorts = await listCohorts(ledger.db, jobs, COHORTS_PER_SLICE, { name, number: 0 });
    worst = mostSevereGate([...(await cohortGates(context, experiment, cohorts)).values()]);
    if (cohorts.length < COHORTS_PER_SLICE) break;
    name = cohorts.at(-1) ?? name;
    await yieldToEventLoop();
  }
  return mostSevereGate([
    worst,
    redactFor(caller, computeGate(await mostSevereHold(ledger.db, experiment, jobs), [])),
  ]);
}

async function gateFor(
  context: CallerContext,
  experiment: string,
  cohort: string | null,
): Promise<Gate> {
  const { ledger, caller } = context;
  if (cohort === null) return experimentGate(context, experiment);
  const gate = (await cohortGates(context, experiment, [cohort])).get(cohort);
  if (gate) return gate;

  // A cohort that was rolled back and then removed stays at ROLLBACK, so that nobody serves it.
  const holds = await holdsOf(ledger.db, experiment, cohort);
  if (isRolledBack(holds)) return redactFor(caller, computeGate(holds, []));
  const jobs = await activeJobsOf(ledger.db, experiment);
  throw await unknownCohortError(ledger.db, caller, { experiment, cohort, jobs });
}

export const readGate = (
  context: CallerContext,
  input: { readonly experiment: string; readonly cohort?: string | null },
): Promise<Gate> =>
  withNameSuggestions(
    context,
    gateFor(
      context,
      parseName('experiment', input.experiment),
      optionalName('cohort', input.cohort),
    ),
  );
