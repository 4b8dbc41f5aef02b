// The peers of a breach that has no other cohort in its job to be compared with.
import { isOnTime, isSilent } from '@runledger/rules';
import { fellDueInSilence } from '../../domain/decisions/peers.ts';
import { controlAmong } from '../../domain/jobs/control.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  controlRunsDuring,
  lastWorkerHeardAt,
  type SilentJob,
  silentJobs,
} from '../../store/queries/decisions/silent-jobs.ts';
import { breachSeries } from '../../store/queries/runs/cohort-history.ts';
import { attempts } from '../../store/tables/index.ts';
import { groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { currentVersionsOf } from '../shared/experiment-jobs.ts';
import { hasCohort } from '../shared/job-cohorts.ts';

export interface LoneBreach {
  readonly run: Run;
  readonly experiment: string;
  readonly lastOnTime: Instant | null;
}

/** Returns a function that gives a breach's peers among the silent runs of other jobs. */
async function peersAmong(
  db: Reader,
  others: readonly SilentJob[],
  now: Instant,
): Promise<(breach: LoneBreach, silentSince: Instant) => SilentJob[]> {
  const seriesOf = await breachSeries(
    db,
    others.map(({ runId }) => ({ runId, since: 0 })),
  );
  return ({ run, lastOnTime }, silentSince) =>
    others.filter(
      (other) =>
        other.job !== run.job &&
        (seriesOf.get(other.runId)?.firstWindow ?? 0) >= (lastOnTime ?? 0) &&
        fellDueInSilence(other, run, silentSince, now),
    );
}

/** A worker that dies is not missed until its lease expires, so its silence counts from then. */
async function silentSince(db: Reader, { id, window }: Run): Promise<Instant> {
  const own = (await db.all(attempts, { runId: id })).filter(({ fallback }) => !fallback);
  return Math.max(window, ...own.map((each) => each.leaseExpiresAt ?? each.recordedAt));
}

/** For breaches by whose deadlines a worker had last been heard at the same time. */
async function countInSilence(
  db: Reader,
  breaches: readonly LoneBreach[],
  workerHeardAt: Instant,
  now: Instant,
): Promise<[runId: string, count: number][]> {
  const starts = await Promise.all(breaches.map(({ run }) => silentSince(db, run)));
  const unheard = breaches.filter((_, index) => workerHeardAt <= (starts[index] as Instant));
  if (unheard.length === 0) return [];

  const others = await silentJobs(db, {
    firstWindow: Math.min(...unheard.map(({ run }) => run.opensAt)),
    lastWindow: Math.max(...unheard.map(({ run }) => run.deadline)),
    dueAfter: workerHeardAt,
  });
  const peersOf = await peersAmong(db, others, now);
  return unheard.map((breach) => [
    breach.run.id,
    new Set(peersOf(breach, workerHeardAt).map(({ job }) => job)).size,
  ]);
}

/** For each breach in whose silence no worker was heard, counts the other jobs that are silent. */
export async function countSilentJobs(
  db: Reader,
  breaches: readonly LoneBreach[],
  now: Instant,
): Promise<Map<string, number>> {
  const counts = [];
  let rest = breaches.filter(({ run }) => isSilent(run));
  while (rest.length > 0) {
    const heardAt = await lastWorkerHeardAt(db, Math.max(...rest.map(({ run }) => run.deadline)));
    const group = rest.filter(({ run }) => run.deadline >= heardAt);
    rest = rest.filter(({ run }) => run.deadline < heardAt);
    counts.push(...(await countInSilence(db, group, heardAt, now)));
  }
  return new Map(counts);
}

async function jobsWithControl(
  db: Reader,
  experiment: string,
): Promise<{ control: string; jobs: string[] }> {
  const versions = await currentVersionsOf(db, experiment);
  const control = controlAmong(versions);
  const hasControl = await Promise.all(versions.map((each) => hasCohort(db, each, control)));
  return { control, jobs: versions.flatMap(({ job }, index) => (hasControl[index] ? job : [])) };
}

/** Returns the ids of the runs during which the control was silent in the jobs that have it. */
export async function runIdsWithSilentControl(
  db: Reader,
  breaches: readonly LoneBreach[],
  now: Instant,
): Promise<Set<string>> {
  const ids = new Set<string>();
  const groups = groupBy(breaches, ({ experiment, run }) => `${experiment} ${run.window}`);
  // The look-ups are made together, because thousands of experiments may have a breach at once.
  const withControls = await Promise.all(
    [...groups.values()].map(async (group) => ({
      group,
      ...(await jobsWithControl(db, group[0].experiment)),
    })),
  );
  for (const { group, control, jobs } of withControls) {
    if (jobs.length === 0) continue;

    const [{ run }] = group;
    const through = Math.max(...group.map((breach) => breach.run.deadline));
    const found = await controlRunsDuring(db, jobs, control, run.window, through);
    const heardAt = Math.max(0, ...found.filter(isOnTime).map((each) => each.finishedAt ?? 0));
    const silent = found
      .filter((each) => each.excuse === null && isSilent(each) && each.deadline > heardAt)
      .map(({ id, job, window, deadline }) => ({ runId: id, job, window, deadline }));
    const peersOf = await peersAmong(db, silent, now);
    for (const breach of group) {
      const isShared = heardAt <= (await silentSince(db, breach.run));
      if (isShared && peersOf(breach, run.opensAt).length > 0) ids.add(breach.run.id);
    }
  }
  return ids;
}
