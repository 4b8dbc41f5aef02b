import { hasReportedFailure, type Peers, standingOf } from '@runledger/rules';
import {
  type CohortPeers,
  PeerCounter,
  type Series,
  withinStanding,
} from '../../domain/decisions/peers.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { isWithin, type WithinVersion } from '../../domain/planning/due-times.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { countWindowPeers, countWithinPeers } from '../../store/queries/decisions/peers.ts';
import { breachSeries } from '../../store/queries/runs/cohort-history.ts';
import { type Group, groupBy, type Reader } from '../../store/unit-of-work/reader.ts';
import { controlOf } from '../shared/experiment-jobs.ts';
import { countSilentJobs, runIdsWithSilentControl } from './silent-jobs.ts';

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

function countOnly(run: Run): PeerCounter {
  const peers = new PeerCounter();
  peers.add(standingOf(run), false);
  return peers;
}

/** The breaches must have the same window, and the same last on-time window. */
async function windowPeers(db: Reader, { run, series }: Breach, control: string): Promise<PeersOf> {
  const peers = new PeerCounter();
  for (const group of await countWindowPeers(db, run, series.lastOnTime, control)) {
    peers.add(standingOf(group), group.isControl, group.count);
  }
  return () => peers;
}

async function withinPeers(
  db: Reader,
  jobVersion: WithinVersion,
  breaches: Group<Breach>,
  control: string,
): Promise<PeersOf> {
  const runs = breaches.map(({ run }) => run);
  const groups = await countWithinPeers(db, jobVersion, runs, control);
  return ({ run, series }) => {
    const peers = countOnly(run);
    for (const group of groups) {
      const { cohort, count } = group;
      const standing = cohort !== run.cohort && withinStanding(jobVersion, run, series, group);
      if (standing) peers.add(standing, cohort === control, count);
    }
    return peers;
  };
}

async function cohortPeers(db: Reader, group: Group<Breach>): Promise<PeersOf> {
  const [first] = group;
  const { jobVersion } = first;
  // This needs no statement, which matters when thousands of such jobs miss at once.
  if (jobVersion.cohortCount === 1) return ({ run }) => countOnly(run);
  const control = await controlOf(db, jobVersion.experiment as string);
  return isWithin(jobVersion)
    ? withinPeers(db, jobVersion, group, control)
    : windowPeers(db, first, control);
}

/** Breaches with the same key are compared with the same rows. */
const groupKeyOf = ({ run, jobVersion, series }: Breach): string =>
  isWithin(jobVersion)
    ? `${run.job} ${run.policyVersion} ${Math.floor(run.window / jobVersion.schedule.within)}`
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
    series: seriesOf.get(each.run.id) as Series,
    ...each,
  }));

  const compared: (Breach & { peers: CohortPeers })[] = [];
  for (const group of groupBy(breaches, groupKeyOf).values()) {
    const peersOf = await cohortPeers(db, group);
    for (const breach of group) compared.push({ peers: peersOf(breach), ...breach });
  }

  const alone = compared
    .filter(({ run, peers }) => peers.cohorts === 1 && !hasReportedFailure(run))
    .map(({ run, jobVersion, series }) => ({
      run,
      experiment: jobVersion.experiment as string,
      ...series,
    }));
  const silentJobs = await countSilentJobs(db, alone, now);
  const withSilentControl = await runIdsWithSilentControl(db, alone, now);
  return new Map(
    compared.map(({ run, jobVersion, series, peers }): [string, Peers] => [
      run.id,
      {
        ownWindows: isWithin(jobVersion),
        firstBreach: series.firstWindow === run.window,
        controlSilentElsewhere: withSilentControl.has(run.id),
        silentJobs: silentJobs.get(run.id) ?? 0,
        ...peers,
      },
    ]),
  );
}
