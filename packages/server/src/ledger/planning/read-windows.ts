import type { Job, JobVersion } from '../../domain/jobs/job.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { type Page, type PageRequest, readPage } from '../../domain/shared/page.ts';
import { listWindows, type WindowCounts } from '../../store/queries/list-windows.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { CallerContext } from '../ledger.ts';
import { cohortsOf } from '../shared/job-cohorts.ts';
import { jobVersionAsOf } from './unwritten-runs.ts';

export interface Window extends WindowCounts {
  readonly deadline: Instant;
  /** Set if they are not simply those of a job version. */
  readonly cohorts?: readonly string[];
}

async function loadWindows(
  { ledger }: CallerContext,
  job: string,
  through: Instant | null,
  limit: number,
): Promise<Window[]> {
  const rows = await listWindows(ledger.db, { job, through, now: ledger.now() }, limit);
  return Promise.all(
    rows.map(async (counts) => {
      const { grace } = await ledger.db.jobVersion(job, counts.policyVersion);
      return { ...counts, deadline: counts.at + grace };
    }),
  );
}

/** Newest first. */
export const readWindows = (
  context: CallerContext,
  job: Job,
  page: PageRequest,
): Promise<Page<Window>> =>
  readPage(
    page,
    ({ at }) => ({ number: at }),
    (limit, after) => loadWindows(context, job.name, after && after.number - 1, limit),
  );

/** The window must have at least one run. */
export const windowOf = async (context: CallerContext, job: string, at: Instant): Promise<Window> =>
  (await loadWindows(context, job, at, 1))[0] as Window;

/** A change of cohorts leaves the other cohorts' runs of future windows at their older version. */
async function versionWithCohorts(db: Reader, window: Window): Promise<JobVersion> {
  const { job, at, policyVersion } = window;
  const { version } = await db.require(jobs, { name: job });
  const next = policyVersion < version ? await db.jobVersion(job, policyVersion + 1) : undefined;
  if (!next || next.createdAt >= at) return db.jobVersion(job, policyVersion);
  return jobVersionAsOf(db, await db.jobVersion(job, version), at - 1);
}

/** The cohorts that are expected to run, whether or not their runs are written yet. */
export const readWindowCohorts = async (
  { ledger: { db } }: CallerContext,
  window: Window,
): Promise<readonly string[]> =>
  window.cohorts ?? cohortsOf(db, await versionWithCohorts(db, window));

/** Whether every cohort has succeeded. An excused cohort does not count as a success. */
export async function isComplete({ ledger }: CallerContext, window: Window): Promise<boolean> {
  const written = Object.values(window.health).reduce((sum, count) => sum + count);
  const expected =
    window.cohorts?.length ?? (await versionWithCohorts(ledger.db, window)).cohortCount;
  return window.succeeded >= Math.max(written, expected);
}
