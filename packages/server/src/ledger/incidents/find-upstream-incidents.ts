// Loads what `domain/incidents/behind.ts` needs, and applies it to the incidents under review.
import { isDeepStrictEqual } from 'node:util';
import { isBlocking } from '@runledger/rules';
import type { UpstreamRun } from '../../domain/decisions/upstream.ts';
import { type Hold, isRolledBack } from '../../domain/holds/hold.ts';
import type { AffectedCohort } from '../../domain/incidents/affected-cohort.ts';
import {
  accountsUntil,
  catchUpTimeFor,
  isOnlyBlocked,
  MAX_UPSTREAM_WAIT_MS,
  missingRunIdOf,
} from '../../domain/incidents/behind.ts';
import type { Incident } from '../../domain/incidents/incident.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { affectedCohorts, incidents, jobs, runs } from '../../store/tables/index.ts';
import { groupBy } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { loadUpstreamRuns } from '../circumstances/upstream.ts';
import { activeHoldsIn } from '../holds/holds.ts';

/** A watchdog decides a due breach within this time. */
const DECISION_DELAY_MS = 1000;

export interface UpstreamIncidents {
  /**
   * For each cohort in trouble, the ids of the incidents that account for it, nearest first. Equal
   * lists are given once. Empty if any cohort has none.
   */
  readonly byCohort: readonly (readonly number[])[];
  /** When to look again. */
  readonly recheckAt: Instant | null;
  /** Set if the first message should wait, because an upstream incident is about to be announced. */
  readonly waitUntil: Instant | null;
}

export const NO_UPSTREAM_INCIDENTS: UpstreamIncidents = {
  byCohort: [],
  recheckAt: null,
  waitUntil: null,
};

/** The cohorts that are failing, and those that an unsent message is about. */
async function cohortsInTrouble(tx: Transaction, incident: Incident): Promise<AffectedCohort[]> {
  const newsSince = incident.hasNews ? (incident.announcedAt ?? 0) : Infinity;
  return (await tx.all(affectedCohorts, { incident: incident.id })).filter(
    ({ status, notedAt }) => status === 'FAILING' || (status !== 'REMOVED' && notedAt >= newsSince),
  );
}

/** A run that was slow to start goes on naming the upstream run that has since succeeded. */
function withUpstream(affected: AffectedCohort, found: readonly UpstreamRun[]): AffectedCohort {
  const upstream = found.flatMap((each) => {
    if (isBlocking(each)) return [each];
    return each.standing === 'SUCCEEDED'
      ? affected.upstream.filter(({ job }) => job === each.job)
      : [];
  });
  return { ...affected, upstream };
}

/** Stores with each cohort the upstream runs that block it. */
async function noteUpstreamRuns(
  tx: Transaction,
  cohorts: readonly AffectedCohort[],
): Promise<AffectedCohort[]> {
  const ids = cohorts.flatMap((each) => missingRunIdOf(each) ?? []);
  const missing = (await Promise.all(ids.map((id) => tx.all(runs, { id })))).flat();
  const upstream = await loadUpstreamRuns(tx, missing);
  const byRunId = new Map(missing.map(({ id }, index) => [id, upstream[index]]));
  return cohorts.map((before) => {
    const after = withUpstream(before, byRunId.get(missingRunIdOf(before) ?? '') ?? []);
    if (!isDeepStrictEqual(before.upstream, after.upstream)) tx.put(affectedCohorts, after);
    return after;
  });
}

interface Account {
  readonly upstream: Incident;
  readonly until: Instant;
}

interface Candidate {
  readonly upstream: Incident;
  readonly entries: ReadonlyMap<string, AffectedCohort>;
}

/** An upstream job's open incident, and then any other of its that this one was last behind. */
async function candidatesIn(
  tx: Transaction,
  job: string,
  { behind }: Incident,
): Promise<Candidate[]> {
  const open = await tx.all(incidents, { resolvedAt: null, job });
  const earlier = (await Promise.all(behind.map((id) => tx.all(incidents, { id })))).flat();
  const resolved = earlier.filter((each) => each.job === job && each.resolvedAt !== null);
  return Promise.all(
    [...open, ...resolved].map(async (upstream) => {
      const entries = await tx.all(affectedCohorts, { incident: upstream.id });
      return { upstream, entries: new Map(entries.map((each) => [each.cohort, each])) };
    }),
  );
}

/**
 * Finds the incident that accounts for each upstream run, by the run's id. An upstream that has
 * recovered accounts for trouble that is already known, but not for news.
 */
async function accountsFor(
  tx: Transaction,
  incident: Incident,
  blocking: Iterable<UpstreamRun>,
  catchUpTime: number,
): Promise<Map<string, Account>> {
  const accounts = new Map<string, Account>();
  for (const [job, group] of groupBy(blocking, (run) => run.job)) {
    for (const { upstream, entries } of await candidatesIn(tx, job, incident)) {
      for (const run of group.filter(({ runId }) => !accounts.has(runId))) {
        const endedAt = accountsUntil(upstream, entries.get(run.cohort), run, tx.now);
        const until = (endedAt ?? -Infinity) + catchUpTime;
        const holds = incident.hasNews ? until === Infinity : until > tx.now;
        if (holds) accounts.set(run.runId, { upstream, until });
      }
    }
  }
  return accounts;
}

/** When people should have been told of an upstream run's trouble, if they have not been yet. */
function expectedNoticeOf(run: UpstreamRun, account: Account | undefined): Instant | null {
  if (account) return account.upstream.announcedAt === null ? account.upstream.reviewFrom : null;
  return run.decisionAt;
}

async function upstreamIncidentsOf(
  tx: Transaction,
  incident: Incident,
  cohorts: readonly AffectedCohort[],
): Promise<UpstreamIncidents> {
  if (cohorts.length === 0 || !cohorts.every(isOnlyBlocked)) return NO_UPSTREAM_INCIDENTS;
  const { version, experiment } = await tx.require(jobs, { name: incident.job });
  // A breach ends a cohort's trial whatever its rule, and people must hear of that.
  const holds = groupBy(await activeHoldsIn(tx, experiment), ({ cohort }) => cohort);
  const needsOwnMessage = (own: readonly Hold[]): boolean =>
    isRolledBack(own) || own.some(({ trialEndedAt }) => trialEndedAt !== null);
  if (cohorts.some(({ cohort }) => needsOwnMessage(holds.get(cohort) ?? [])))
    return NO_UPSTREAM_INCIDENTS;
  const catchUpTime = catchUpTimeFor((await tx.jobVersion(incident.job, version)).grace);

  const blocking = new Map(
    cohorts.flatMap(({ upstream }) => upstream.map((run) => [run.runId, run])),
  );
  const accounts = await accountsFor(tx, incident, blocking.values(), catchUpTime);
  const lists = cohorts.map(({ upstream }) => {
    const direct = upstream.flatMap(({ runId }) => accounts.get(runId)?.upstream ?? []);
    return [...direct.map(({ id }) => id), ...direct.flatMap(({ behind }) => behind)];
  });

  const waitLimit = incident.announcedAt === null ? incident.openedAt + MAX_UPSTREAM_WAIT_MS : 0;
  let [recheckAt, noticeAt] = [tx.now + catchUpTime, Infinity];
  for (const [id, run] of blocking) {
    recheckAt = Math.min(recheckAt, accounts.get(id)?.until ?? Infinity);
    noticeAt = Math.min(noticeAt, expectedNoticeOf(run, accounts.get(id)) ?? Infinity);
  }
  const nextLookAt = Math.max(noticeAt, tx.now);
  const waitUntil =
    nextLookAt < waitLimit ? Math.min(nextLookAt + DECISION_DELAY_MS, waitLimit) : null;
  if (lists.some(({ length }) => length === 0)) return { ...NO_UPSTREAM_INCIDENTS, waitUntil };
  const byCohort = [...new Map(lists.map((ids) => [ids.join(), ids])).values()];
  return { byCohort, recheckAt, waitUntil };
}

/** Returns the upstream incidents of each incident, by its id. They must be of jobs with `after`. */
export async function findUpstreamIncidents(
  tx: Transaction,
  reviewed: readonly Incident[],
): Promise<Map<number, UpstreamIncidents>> {
  const inTrouble = await Promise.all(reviewed.map((each) => cohortsInTrouble(tx, each)));
  const noted = groupBy(await noteUpstreamRuns(tx, inTrouble.flat()), ({ incident }) =>
    String(incident),
  );
  return new Map(
    await Promise.all(
      reviewed.map(
        async (each) =>
          [each.id, await upstreamIncidentsOf(tx, each, noted.get(String(each.id)) ?? [])] as const,
      ),
    ),
  );
}
