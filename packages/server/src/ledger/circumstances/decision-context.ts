import { decide, hasReportedFailure, isExplainedByOutage, isSilent } from '@runledger/rules';
import { type DecisionContext, isDue } from '../../domain/decisions/decision.ts';
import { isRescheduled } from '../../domain/decisions/withdrawal.ts';
import { type Hold, lastReleasedAt, rollbacksDuring } from '../../domain/holds/hold.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { earlierBreaches, runIdsWithoutTimes } from '../../store/queries/runs/cohort-history.ts';
import { attempts, decisions, jobs, members } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { holdsOf } from '../holds/holds.ts';
import { controlOf } from '../shared/experiment-jobs.ts';
import { outagesByJob } from '../shared/outages-by-job.ts';
import { loadPeers } from './peers.ts';
import { loadUpstreamRuns } from './upstream.ts';

export interface RunInContext {
  readonly run: Run;
  readonly context: DecisionContext;
}

/** Returns the ids of the runs whose breach an outage could have caused. */
export async function explainedByOutage(
  db: Reader,
  runs: readonly Run[],
  now: Instant,
): Promise<Set<string>> {
  const outagesOf = await outagesByJob(db, Math.min(...runs.map(({ opensAt }) => opensAt)));
  const exposed = runs.filter(({ job, opensAt }) =>
    outagesOf(job).some(({ endedAt }) => endedAt > opensAt),
  );
  const withoutTimes = await runIdsWithoutTimes(
    db,
    exposed.filter(isSilent).map(({ id }) => id),
  );
  const explained = await Promise.all(
    exposed.map(async (run) => {
      const decision = run.decided ? await db.get(decisions, { runId: run.id }) : undefined;
      const facts = {
        outages: outagesOf(run.job),
        decidedAt: decision?.observedAt ?? now,
        mayNotRetry: withoutTimes.has(run.id),
      };
      return isExplainedByOutage(run, facts) ? [run.id] : [];
    }),
  );
  return new Set(explained.flat());
}

/**
 * When the cohort was last resumed. For a run that a withdrawn rollback may have stopped, it is the
 * end of that rollback, so that its miss is announced and holds nothing.
 */
async function releasedAt(db: Reader, run: Run, holds: readonly Hold[]): Promise<Instant | null> {
  const ends = rollbacksDuring(holds, run.window, run.deadline).flatMap(
    ({ endedAt }) => endedAt ?? [],
  );
  const own = ends.length > 0 ? await db.all(attempts, { runId: run.id }) : [];
  const failedByItself =
    hasReportedFailure(run) &&
    run.refusedStarts === 0 &&
    !own.some(({ halted, fallback }) => halted && !fallback);
  const resumedAt = lastReleasedAt(holds);
  return ends.length === 0 || failedByItself ? resumedAt : Math.max(resumedAt ?? 0, ...ends);
}

async function lookUpContext(
  db: Reader,
  run: Run,
  duringOutage: boolean,
  controls: (experiment: string) => Promise<string>,
): Promise<RunInContext> {
  const { cohort, window } = run;
  const job = await db.require(jobs, { name: run.job });
  const jobVersion = await db.jobVersion(run.job, run.policyVersion);
  const current = await db.jobVersion(run.job, job.version);
  const { experiment, scheduleSince } = jobVersion;
  const [member, holds, control] = await Promise.all([
    db.require(members, { job: run.job, cohort }),
    holdsOf(db, experiment, cohort),
    experiment === null ? null : controls(experiment),
  ]);
  const isMoved = job.inline && job.scheduleError === null && isRescheduled(run, current);
  const context = {
    jobVersion,
    duringOutage,
    earlierBreaches: 0,
    upstream: [],
    peers: null,
    removed: job.removedAt !== null || member.removedAt !== null,
    resumedAt: await releasedAt(db, run, holds),
    beforeDefinition: window < Math.max(scheduleSince, member.addedAt) || isMoved,
    // A cohort that was the control when its window opened stays so for that window.
    isControl: cohort === control || cohort === jobVersion.control,
  };
  return { run, context };
}

/**
 * Loads everything that the rules need but upstream runs and peers, which cost more and which only
 * the later rules use. The result is in the order of the runs.
 */
export async function loadContexts(
  db: Reader,
  runs: readonly Run[],
  now: Instant,
): Promise<RunInContext[]> {
  if (runs.length === 0) return [];
  const inOutage = await explainedByOutage(db, runs, now);
  const controls = new Map<string, Promise<string>>();
  const cachedControlOf = (experiment: string): Promise<string> => {
    const control = controls.get(experiment) ?? controlOf(db, experiment);
    controls.set(experiment, control);
    return control;
  };
  const found = await Promise.all(
    runs.map((run) => lookUpContext(db, run, inOutage.has(run.id), cachedControlOf)),
  );

  const streaks = await earlierBreaches(
    db,
    found
      .filter(({ context }) => context.jobVersion.tolerance > 0)
      .map(({ run, context: { jobVersion, resumedAt, duringOutage } }) => ({
        runId: run.id,
        since: resumedAt ?? 0,
        limit: jobVersion.tolerance,
        duringOutage,
      })),
    now,
  );
  return found.map(({ run, context }) => ({
    run,
    context: { ...context, earlierBreaches: streaks.get(run.id) ?? 0 },
  }));
}

/** Like `loadContexts`, with each run's upstream runs. */
export async function loadContextsWithUpstream(
  db: Reader,
  runs: readonly Run[],
  now: Instant,
): Promise<RunInContext[]> {
  const found = await loadContexts(db, runs, now);
  const upstream = await loadUpstreamRuns(db, runs);
  return found.map(({ run, context }, index) => ({
    run,
    context: { ...context, upstream: upstream[index] ?? [] },
  }));
}

/** Like `loadContextsWithUpstream`, with the peers of each due breach that no earlier rule decides. */
export async function loadContextsWithPeers(
  db: Reader,
  runs: readonly Run[],
  now: Instant,
): Promise<RunInContext[]> {
  const found = await loadContextsWithUpstream(db, runs, now);
  const needsPeers = ({ run, context }: RunInContext): boolean =>
    isDue(run, now) && decide(run, context.jobVersion, context).rule === 'ISOLATED';
  const peers = await loadPeers(
    db,
    found
      .filter(needsPeers)
      .map(({ run, context: { jobVersion, resumedAt } }) => ({ run, jobVersion, resumedAt })),
    now,
  );
  return found.map(({ run, context }) => ({
    run,
    context: { ...context, peers: peers.get(run.id) ?? null },
  }));
}
