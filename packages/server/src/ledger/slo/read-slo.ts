import { parseJobInScope } from '../../domain/access/access.ts';
import { parseSloTarget } from '../../domain/jobs/definition.ts';
import { countWindows } from '../../domain/planning/plan.ts';
import { didYouMean } from '../../domain/shared/did-you-mean.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { optional, optionalName, optionalReference } from '../../domain/shared/limits.ts';
import { type Page, type PageRequest, readPage } from '../../domain/shared/page.ts';
import { badInput, notFound } from '../../domain/shared/refusal.ts';
import { widenToWholeDays } from '../../domain/slo/rollup.ts';
import {
  addRunCounts,
  type SloFigures,
  computeSloFigures,
  NO_RUNS,
  runCount,
} from '../../domain/slo/slo.ts';
import {
  type Grouping,
  type RunRange,
  type GroupedRunCounts,
  countRuns,
} from '../../store/queries/slo/count-runs.ts';
import { readRunCounts } from '../../store/queries/slo/read-run-counts.ts';
import { backlogs, gaps, members } from '../../store/tables/index.ts';
import type { CallerContext } from '../ledger.ts';
import { requireJob } from '../shared/find-job.ts';
import { cohortsAmong, cohortsOf } from '../shared/job-cohorts.ts';
import { withNameSuggestions } from '../shared/suggest-names.ts';

const DEFAULT_RANGE_MS = 30 * 24 * 60 * 60_000;

export type { RunRange };

export interface RangeInput {
  readonly job: string;
  readonly cohort?: string | null;
  readonly revision?: string | null;
  readonly from?: Instant | null;
  readonly to?: Instant | null;
}

export interface Slo extends RunRange {
  readonly target: number;
  readonly prunedBefore: Instant;
}

export interface SloPart extends SloFigures {
  readonly name: string | null;
}

/**
 * Refuses an unknown job or cohort, because a mistyped name would otherwise look like a healthy
 * job.
 */
export async function parseRange(
  context: CallerContext,
  input: RangeInput,
): Promise<RunRange & { version: number }> {
  const { db } = context.ledger;
  const job = parseJobInScope(context.caller, input.job);
  const cohort = optionalName('cohort', input.cohort);
  const to = input.to ?? context.ledger.now() + 1;
  const from = input.from ?? Math.max(0, to - DEFAULT_RANGE_MS);
  if (from >= to) throw badInput('from must be before to.');

  const { version } = await withNameSuggestions(context, requireJob(db, job));
  if (cohort !== null && !(await db.get(members, { job, cohort }))) {
    const hint = didYouMean(cohort, await cohortsOf(db, await db.jobVersion(job, version)));
    throw notFound(`The job "${job}" has never had a cohort "${cohort}".${hint}`);
  }
  return {
    job,
    version,
    cohort,
    revision: optionalReference('revision', input.revision),
    from,
    to,
  };
}

export async function readSlo(
  context: CallerContext,
  input: RangeInput & { readonly target?: number | null },
): Promise<Slo> {
  const { version, ...range } = await parseRange(context, input);
  const { sloTarget } = await context.ledger.db.jobVersion(range.job, version);
  const { prunedBefore } = await context.ledger.head();
  return {
    ...{ ...range, ...widenToWholeDays(range, prunedBefore), prunedBefore },
    target: optional(input.target, (given) => parseSloTarget('target', given)) ?? sloTarget,
  };
}

/** Counts the written runs, plus the runs of lost windows, which were never written. */
async function countExpectedRuns(
  { ledger }: CallerContext,
  range: RunRange,
  by: Grouping,
): Promise<GroupedRunCounts> {
  const { db } = ledger;
  const { job } = range;
  const now = ledger.now();
  const counts = await readRunCounts(db, range, by, now);
  const overlapping = { job, lastWindow: { $gte: range.from }, firstWindow: { $lt: range.to } };

  for (const lost of [
    ...(await db.find(gaps, overlapping)),
    ...(await db.find(backlogs, overlapping)),
  ]) {
    const jobVersion = await db.jobVersion(job, lost.policyVersion);
    if (range.revision !== null && range.revision !== jobVersion.revision) continue;
    const part = {
      from: Math.max(range.from, lost.firstWindow),
      to: Math.min(range.to, lost.lastWindow + 1),
    };
    const windows = countWindows(jobVersion, part.from, part.to);
    // Runs that a worker has reported since are already counted. Such runs are never pruned.
    const reported = await countRuns(db, { ...range, ...part, revision: null }, 'cohort', now);

    const cohorts =
      range.cohort === null
        ? await cohortsOf(db, jobVersion)
        : await cohortsAmong(db, jobVersion, [range.cohort]);
    for (const cohort of cohorts) {
      const inGaps = Math.max(0, windows - runCount(reported.get(cohort) ?? NO_RUNS));
      const name = { job, cohort, revision: jobVersion.revision }[by];
      counts.set(name, addRunCounts(counts.get(name) ?? NO_RUNS, { inGaps }));
    }
  }
  return counts;
}

export const sloFigures = async (context: CallerContext, slo: Slo): Promise<SloFigures> =>
  computeSloFigures(
    (await countExpectedRuns(context, slo, 'job')).get(slo.job) ?? NO_RUNS,
    slo.target,
  );

/** Returns the figures for the final `last` milliseconds of the range. */
export const recentFigures = (
  context: CallerContext,
  slo: Slo,
  last: number,
): Promise<SloFigures> =>
  sloFigures(context, {
    ...slo,
    ...widenToWholeDays({ from: Math.max(slo.from, slo.to - last), to: slo.to }, slo.prunedBefore),
  });

/** Returns the figures for each cohort or revision, those with the most misses first. */
export const sloParts = (
  context: CallerContext,
  slo: Slo,
  by: 'cohort' | 'revision',
  page: PageRequest,
): Promise<Page<SloPart>> => {
  // Encoded because a revision may contain spaces, and a cursor's name may not.
  const keyOf = ({ name }: SloPart): string => encodeURIComponent(name ?? '');
  return readPage(
    page,
    (part) => ({ number: part.missed, name: keyOf(part) }),
    async (limit, after) =>
      [...(await countExpectedRuns(context, slo, by))]
        .map(([name, each]) => ({ name, ...computeSloFigures(each, slo.target) }))
        .filter(
          (part) =>
            !after ||
            part.missed < after.number ||
            (part.missed === after.number && keyOf(part) > after.name),
        )
        .sort((a, b) => b.missed - a.missed || (keyOf(a) < keyOf(b) ? -1 : 1))
        .slice(0, limit),
  );
};
