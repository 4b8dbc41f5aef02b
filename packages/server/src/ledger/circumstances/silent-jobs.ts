import { fellDueInSilence } from '../../domain/decisions/peers.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { lastWorkerHeardAt, silentJobs } from '../../store/queries/decisions/silent-jobs.ts';
import { breachSeries } from '../../store/queries/runs/cohort-history.ts';
import { attempts } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

interface Breach {
  readonly run: Run;
  readonly lastOnTime: Instant | null;
}

/** When a run was last heard of by its deadline, or else its window. */
async function silentSince(db: Reader, { id, window, deadline }: Run): Promise<Instant> {
  const heard = (await db.all(attempts, { runId: id }))
    .flatMap(({ recordedAt, renewedAt }) => [recordedAt, renewedAt ?? 0])
    .filter((at) => at <= deadline);
  return Math.max(window, ...heard);
}

/** For breaches by whose deadlines a worker had last been heard at the same time. */
async function countInSilence(
  db: Reader,
  breaches: readonly Breach[],
  workerHeardAt: Instant,
  now: Instant,
): Promise<[runId: string, count: number][]> {
  const starts = await Promise.all(breaches.map(({ run }) => silentSince(db, run)));
  const others = await silentJobs(db, {
    firstWindow: Math.min(...breaches.map(({ run }) => run.opensAt)),
    lastWindow: Math.max(...breaches.map(({ run }) => run.deadline)),
    dueAfter: workerHeardAt,
    dueBy: workerHeardAt <= Math.max(...starts) ? Number.MAX_SAFE_INTEGER : now,
  });
  const seriesOf = await breachSeries(
    db,
    others.map(({ runId }) => ({ runId, since: 0 })),
  );
  return breaches.map(({ run, lastOnTime }, index) => {
    const isNobodyHeard = workerHeardAt <= (starts[index] as Instant);
    const peers = others.filter(
      (other) =>
        other.job !== run.job &&
        (seriesOf.get(other.runId)?.firstWindow ?? 0) > (lastOnTime ?? -1) &&
        fellDueInSilence(other, run, isNobodyHeard, now),
    );
    return [run.id, new Set(peers.map(({ job }) => job)).size];
  });
}

/** For each breach, counts the other jobs that have been silent since any worker was last heard. */
export async function countSilentJobs(
  db: Reader,
  breaches: readonly Breach[],
  now: Instant,
): Promise<Map<string, number>> {
  const counts = [];
  let rest = breaches;
  while (rest.length > 0) {
    const heardAt = await lastWorkerHeardAt(db, Math.max(...rest.map(({ run }) => run.deadline)));
    const group = rest.filter(({ run }) => run.deadline >= heardAt);
    rest = rest.filter(({ run }) => run.deadline < heardAt);
    counts.push(...(await countInSilence(db, group, heardAt, now)));
  }
  return new Map(counts);
}
