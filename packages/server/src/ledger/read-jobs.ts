import { jobInScope, parseScope } from '../domain/access.ts';
import type { Gap } from '../domain/backlog.ts';
import type { Instant } from '../domain/instant.ts';
import type { Job, Policy } from '../domain/job.ts';
import { optional, optionalName, parseCount, parseLabel, MAX_PAGE } from '../domain/limits.ts';
import { type Page, type PageRequest, readPage } from '../domain/page.ts';
import { timetableFrom } from '../domain/schedule/index.ts';
import { windowsAfter } from '../domain/window.ts';
import {
  countJobs,
  type JobFilter,
  listJobs,
  type ParsedJobFilter,
} from '../store/queries/list-jobs.ts';
import { gaps, jobs, policies } from '../store/tables.ts';
import type { Call } from './ledger.ts';
import { soonestOwed } from './unphased.ts';

export const readJob = ({ ledger, caller }: Call, name: string): Promise<Job | undefined> =>
  ledger.db.get(jobs, { name: jobInScope(caller, name, 'name') });

export const jobOf = ({ ledger }: Call, { job }: { job: string }): Promise<Job> =>
  ledger.db.require(jobs, { name: job });

export const readPolicy = ({ ledger }: Call, job: string, version: number): Promise<Policy> =>
  ledger.db.policy(job, version);

const parseFilter = ({ caller }: Call, filter: JobFilter): ParsedJobFilter => ({
  scope: caller.jobs,
  names: optional(filter.pattern, (pattern) => parseScope([pattern], 'pattern')),
  search: filter.search?.trim()
    ? parseLabel('search', filter.search.trim()).normalize('NFC')
    : null,
  experiment: optionalName('experiment', filter.experiment),
  includeRemoved: filter.includeRemoved,
});

export function readJobs(call: Call, filter: JobFilter, page: PageRequest): Promise<Page<Job>> {
  const parsed = parseFilter(call, filter);
  return readPage(
    page,
    ({ name }) => ({ name }),
    (limit, after) => listJobs(call.ledger.db, parsed, limit, after),
  );
}

export const readJobCount = (call: Call, filter: JobFilter): Promise<number> =>
  countJobs(call.ledger.db, parseFilter(call, filter));

/** Newest first. */
export const readVersions = (
  { ledger }: Call,
  job: Job,
  page: PageRequest,
): Promise<Page<Policy>> =>
  readPage(
    page,
    ({ version }) => ({ number: version }),
    (limit, after) =>
      ledger.db.find(
        policies,
        { job: job.name, ...(after && { version: { $lt: after.number } }) },
        { orderBy: { version: 'desc' }, limit },
      ),
  );

/** Newest first. */
export const readGaps = ({ ledger }: Call, job: Job, page: PageRequest): Promise<Page<Gap>> =>
  readPage(
    page,
    ({ firstWindow }) => ({ number: firstWindow }),
    (limit, after) =>
      ledger.db.find(
        gaps,
        { job: job.name, ...(after && { firstWindow: { $lt: after.number } }) },
        { orderBy: { firstWindow: 'desc' }, limit },
      ),
  );

export async function nextWindows({ ledger }: Call, job: Job, count: number): Promise<Instant[]> {
  parseCount('count', count, 1, MAX_PAGE);
  const { schedule, startsAt } = await ledger.db.policy(job.name, job.version);
  if (!schedule || job.removedAt !== null || job.scheduleError !== null) return [];
  const now = ledger.now();
  const soonest = schedule.kind === 'within' ? await soonestOwed(ledger.db, job.name) : null;
  return windowsAfter(
    timetableFrom(schedule, soonest ?? now),
    Math.max(now, (startsAt ?? 0) - 1),
    count,
  );
}
