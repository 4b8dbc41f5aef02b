// Finds the upstream runs of a run: for each job that it runs `after`, the newest window at or
// before its own, for the same cohort if that job has it, and otherwise for all of its cohorts.
import { isUpstreamTrouble, neededBy, upstreamStandingOf } from '@runledger/rules';
import {
  isMemberAt,
  OnTimePeers,
  pickUpstreamRun,
  type UpstreamRun,
  worstFirst,
} from '../../domain/decisions/upstream.ts';
import type { Hold } from '../../domain/holds/hold.ts';
import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import { dueWindows, isWithin } from '../../domain/planning/due-times.ts';
import {
  expectedRun,
  type WindowTemplate,
  windowTemplate,
} from '../../domain/planning/expected-run.ts';
import { tryTimetable } from '../../domain/planning/plan.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  newestRunsAt,
  onTimeRuns,
  sameCohortRunIds,
} from '../../store/queries/decisions/upstream-runs.ts';
import { jobs, members, runs } from '../../store/tables/index.ts';
import { type Group, groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import { allPauses } from '../planning/excuses.ts';
import { lostWindowAt } from '../planning/lost-windows.ts';
import { cohortsOf, hasCohort } from '../shared/job-cohorts.ts';

/** A run, and one of the jobs that its version runs after. */
interface Dependent {
  readonly run: Run;
  readonly jobVersion: JobVersion;
  readonly upstream: string;
}

interface Need extends Dependent {
  /** In the order of `worstFirst`. */
  readonly needed: Group<Run>;
}

/** The windows at or before some time whose runs the planner may not have written. */
interface Unwritten {
  readonly jobVersion: JobVersion;
  /** The newest of them that a cohort of that version owes. */
  readonly templateFor: (cohort: string, holds: readonly Hold[]) => Promise<WindowTemplate | null>;
}

async function unwrittenWindow(db: Reader, job: Job, at: Instant): Promise<Unwritten | undefined> {
  const isBehind = (job.nextWindow ?? Infinity) <= at;
  const lost = isBehind ? undefined : await lostWindowAt(db, job.name, at);
  if (!isBehind && !lost) return undefined;
  const jobVersion = lost?.jobVersion ?? (await db.jobVersion(job.name, job.version));
  const pauses = await allPauses(db);
  const templateOf = (window?: Instant | null): WindowTemplate | null =>
    window == null ? null : windowTemplate(jobVersion, window, pauses);

  if (!isWithin(jobVersion)) {
    const { timetable } = tryTimetable(jobVersion);
    const template = templateOf(timetable?.previous(Math.min(at, lost?.window ?? at) + 1));
    return { jobVersion, templateFor: () => Promise.resolve(template) };
  }
  return {
    jobVersion,
    async templateFor(cohort, holds) {
      const member = await db.require(members, { job: job.name, cohort });
      return templateOf(dueWindows(jobVersion, member, { holds, pauses }, at).windows.at(-1));
    },
  };
}

/** The cohort's stored run, or the run that it owes for a later window that is not written yet. */
async function newestRunOf(
  db: Reader,
  cohort: string,
  stored: Run | undefined,
  unwritten: Unwritten | undefined,
): Promise<Run | undefined> {
  if (!unwritten || !(await hasCohort(db, unwritten.jobVersion, cohort))) return stored;
  const holds = await holdsOf(db, unwritten.jobVersion.experiment, cohort);
  const template = await unwritten.templateFor(cohort, holds);
  const isNewer = template !== null && template.window > (stored?.window ?? -Infinity);
  return isNewer ? expectedRun(template, cohort, holds) : stored;
}

async function sameCohortNeeds(db: Reader, job: Job, dependents: Dependent[]): Promise<Need[]> {
  const ids = await sameCohortRunIds(
    db,
    job.name,
    dependents.map(({ run }) => run.id),
  );
  const byWindow = [...groupBy(dependents, ({ run }) => String(run.window)).values()];
  const needs = byWindow.map(async (group) => {
    const unwritten = await unwrittenWindow(db, job, group[0].run.window);
    return Promise.all(
      group.map(async (dependent): Promise<Need[]> => {
        const id = ids.get(dependent.run.id);
        const stored = id === undefined ? undefined : await db.get(runs, { id });
        const newest = await newestRunOf(db, dependent.run.cohort, stored, unwritten);
        return newest ? [{ ...dependent, needed: [newest] }] : [];
      }),
    );
  });
  return (await Promise.all(needs)).flat(2);
}

async function allCohortsNeeds(db: Reader, job: Job, dependents: Dependent[]): Promise<Need[]> {
  const needs: Need[] = [];
  let needed: Run[] = [];
  let newestWindow = Infinity;
  // Going from the newest window back, the same runs serve until one of them is too new.
  for (const dependent of dependents.toSorted((a, b) => b.run.window - a.run.window)) {
    const { window } = dependent.run;
    if (window < newestWindow) {
      const unwritten = await unwrittenWindow(db, job, window);
      const stored = groupBy(await newestRunsAt(db, job.name, window), ({ cohort }) => cohort);
      const owing = unwritten ? await cohortsOf(db, unwritten.jobVersion) : [];
      const cohorts = new Set([...stored.keys(), ...owing]);
      const newest = await Promise.all(
        [...cohorts].map((cohort) => newestRunOf(db, cohort, stored.get(cohort)?.[0], unwritten)),
      );
      needed = worstFirst(newest.filter((run) => run !== undefined));
      newestWindow = needed.reduce((max, run) => Math.max(max, run.window), -Infinity);
    }
    if (needed.length > 0) needs.push({ ...dependent, needed: needed as Group<Run> });
  }
  return needs;
}

/** The dependents must have the same upstream job. One that is not defined has no runs. */
async function needsOf(db: Reader, dependents: Group<Dependent>): Promise<Need[]> {
  const job = await db.get(jobs, { name: dependents[0].upstream });
  if (!job) return [];
  const hasOwn = await Promise.all(
    dependents.map(async ({ run: { cohort, window } }) =>
      isMemberAt(await db.get(members, { job: job.name, cohort }), window),
    ),
  );
  const own = dependents.filter((_, index) => hasOwn[index]);
  const others = dependents.filter((_, index) => !hasOwn[index]);
  return [...(await sameCohortNeeds(db, job, own)), ...(await allCohortsNeeds(db, job, others))];
}

/** A peer's run is for the same window or, on a `within` schedule, in the period before it. */
const firstPeerWindow = ({ run, jobVersion }: Need): Instant =>
  isWithin(jobVersion) ? run.opensAt : run.window;

/** Needs with the same key are compared with the same rows. */
function peerGroupOf({ run, jobVersion, upstream }: Need): string {
  const period = isWithin(jobVersion) ? jobVersion.schedule.within : 1;
  return `${run.job} ${run.policyVersion} ${upstream} ${Math.floor(run.window / period)}`;
}

async function loadOnTimePeers(db: Reader, group: Group<Need>): Promise<OnTimePeers> {
  const [{ jobVersion, upstream }] = group;
  const peers = new OnTimePeers();
  const hasTrouble = ({ run, needed }: Need): boolean =>
    isUpstreamTrouble(upstreamStandingOf(needed[0], neededBy(run)));
  if (jobVersion.cohortCount === 1 || !group.some(hasTrouble)) return peers;

  const from = Math.min(...group.map(firstPeerWindow));
  const through = Math.max(...group.map(({ run }) => run.window));
  for (const peer of await onTimeRuns(db, { job: jobVersion.job, upstream }, from, through)) {
    peers.add(peer, peer.hasOwn);
  }
  return peers;
}

/** For each run, in their order: one upstream run for each of its upstream jobs that has any. */
export async function loadUpstreamRuns(
  db: Reader,
  ofRuns: readonly Run[],
): Promise<UpstreamRun[][]> {
  const distinct = new Map(ofRuns.map((run) => [run.id, run]));
  const dependents = await Promise.all(
    [...distinct.values()].map(async (run) => {
      const jobVersion = await db.jobVersion(run.job, run.policyVersion);
      return jobVersion.after.map((upstream) => ({ run, jobVersion, upstream }));
    }),
  );
  const byUpstream = [...groupBy(dependents.flat(), ({ upstream }) => upstream).values()];
  const needs = (await Promise.all(byUpstream.map((group) => needsOf(db, group)))).flat();

  const found = new Map<string, UpstreamRun[]>();
  for (const group of groupBy(needs, peerGroupOf).values()) {
    const peers = await loadOnTimePeers(db, group);
    for (const need of group) {
      const { run, needed } = need;
      const picked = pickUpstreamRun(run, needed, peers.sharedWith(run, firstPeerWindow(need)));
      found.set(run.id, [...(found.get(run.id) ?? []), picked]);
    }
  }
  return ofRuns.map(({ id }) => (found.get(id) ?? []).sort((a, b) => (a.job < b.job ? -1 : 1)));
}
