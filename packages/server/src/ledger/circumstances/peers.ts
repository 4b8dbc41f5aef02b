import { hasReportedFailure, type Peers, standingOf } from '@runledger/rules';
import {
  type CohortPeers,
  countPeers,
  fellDueInSilence,
  type Series,
  withinStanding,
} from '../../domain/decisions/peers.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { isWithin, type WithinVersion } from '../../domain/planning/due-times.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  countWindowPeers,
  lastWorkerHeardAt,
  silentRunsOfOtherJobs,
  unmetRuns,
} from '../../store/queries/decisions/peers.ts';
import { breachSeries } from '../../store/queries/runs/cohort-history.ts';
import { attempts, members } from '../../store/tables/index.ts';
import { type Group, groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { activeHoldsIn } from '../holds/holds.ts';
import { controlOf } from '../shared/experiment-jobs.ts';

/** A breach of a job in an experiment. */
interface Subject {
  readonly run: Run;
  readonly jobVersion: JobVersion;
  readonly resumedAt: Instant | null;
}

interface Breach extends Subject {
  readonly series: Series;
}

type PeersOf = (breach: Breach) => CohortPeers;

/** The breaches must have the same window, and the same last on-time window. */
async function windowPeers(db: Reader, { run, series }: Breach, control: string): Promise<PeersOf> {
  const groups = await countWindowPeers(db, run, series.lastOnTime, control);
  const peers = countPeers(groups.map((group) => ({ ...group, standing: standingOf(group) })));
  return () => peers;
}

async function withinPeers(
  db: Reader,
  jobVersion: WithinVersion,
  breaches: Group<Breach>,
  control: string,
): Promise<PeersOf> {
  const { job, experiment } = jobVersion;
  const holds = await activeHoldsIn(db, experiment);
  const halted = new Set(holds.filter(({ signal }) => signal === 'ROLLBACK').map((h) => h.cohort));
  const unmet = await unmetRuns(
    db,
    job,
    Math.min(...breaches.map(({ run }) => run.opensAt)),
    Math.max(...breaches.map(({ run }) => run.deadline)),
  );
  const unmetByCohort = groupBy(unmet, ({ cohort }) => cohort);
  const owing = (await db.all(members, { job, removedAt: null })).map((member) => ({
    member,
    unmet: unmetByCohort.get(member.cohort) ?? [],
  }));

  return ({ run, series }) =>
    countPeers(
      owing.flatMap((peer) => {
        const { cohort } = peer.member;
        if (halted.has(cohort) && cohort !== run.cohort) return [];
        const standing = withinStanding(jobVersion, run, series, peer);
        return standing ? { standing, isControl: cohort === control, count: 1 } : [];
      }),
    );
}

/** Counts the other jobs that are silent too. It makes a few statements for each breach. */
async function countSilentJobs(db: Reader, { run, series }: Breach, now: Instant): Promise<number> {
  const others = await silentRunsOfOtherJobs(db, run, series.lastOnTime);
  if (others.length === 0) return 0;
  const heard = (await db.all(attempts, { runId: run.id }))
    .flatMap(({ recordedAt, renewedAt }) => [recordedAt, renewedAt ?? 0])
    .filter((at) => at <= run.deadline);
  const silence = {
    since: Math.max(run.window, ...heard),
    workerHeardAt: await lastWorkerHeardAt(db, run.deadline),
  };
  const silent = others.filter((other) => fellDueInSilence(other, silence, now));
  return new Set(silent.map(({ job }) => job)).size;
}

/** Breaches with the same key are compared with the same rows. */
const groupKeyOf = ({ run, jobVersion, series }: Breach): string =>
  isWithin(jobVersion)
    ? `${run.job} ${run.policyVersion}`
    : `${run.job} ${run.policyVersion} ${run.window} ${String(series.lastOnTime)}`;

/** Returns the peers of each breach, by its run's id. */
export async function loadPeers(
  db: Reader,
  subjects: readonly Subject[],
  now: Instant,
): Promise<Map<string, Peers>> {
  const seriesOf = await breachSeries(
    db,
    subjects.map(({ run, resumedAt }) => ({ runId: run.id, since: resumedAt ?? 0 })),
  );
  const breaches = subjects.map((each) => ({
    ...each,
    series: seriesOf.get(each.run.id) as Series,
  }));

  const peers = new Map<string, Peers>();
  for (const group of groupBy(breaches, groupKeyOf).values()) {
    const [{ jobVersion }] = group;
    const control = await controlOf(db, jobVersion.experiment as string);
    const peersOf = isWithin(jobVersion)
      ? await withinPeers(db, jobVersion, group, control)
      : await windowPeers(db, group[0], control);

    for (const breach of group) {
      const { run, series } = breach;
      const cohortPeers = peersOf(breach);
      const needsJobs = cohortPeers.cohorts === 1 && !hasReportedFailure(run);
      peers.set(run.id, {
        ...cohortPeers,
        firstBreach: series.firstWindow === run.window,
        silentJobs: needsJobs ? await countSilentJobs(db, breach, now) : 0,
      });
    }
  }
  return peers;
}
