import type { Scope } from '../../../domain/access/access.ts';
import type { Health } from '../../../domain/runs/health.ts';
import { type Run, RUN_STATES, type RunState } from '../../../domain/runs/run.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import type { Position } from '../../../domain/shared/page.ts';
import { STATE } from '../../tables/codes.ts';
import { runs } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import {
  allOf,
  anyOf,
  type Condition,
  DECIDED_BREACH,
  equals,
  hasHealth,
  oneOf,
  openAndDue,
  select,
} from '../shared/conditions.ts';
import { cohortAmong, isNamed, jobInScope, nameOf } from '../shared/keys.ts';
import { firstRowsOf, type ScanRange } from '../shared/slices.ts';
import { jobsEverIn } from './experiment-versions.ts';

export interface RunFilter {
  readonly job?: string | null;
  readonly experiment?: string | null;
  readonly cohort?: string | null;
  readonly cohorts?: readonly string[] | null;
  readonly window?: Instant | null;
  readonly from?: Instant | null;
  readonly to?: Instant | null;
  readonly health?: readonly Health[] | null;
  readonly state?: readonly RunState[] | null;
}

/** The SQL equivalent of `shownState`. */
const SHOWN_STATE = `case when state = ${STATE.SCHEDULED} and excuse is not null then ${STATE.SKIPPED} else state end`;

/** A run's id without its window. The runs of one window are listed in this order. */
const ID_PREFIX = `${nameOf('job_id')} || '/' || ${nameOf('cohort_id')} || '/'`;

interface Listing extends RunFilter {
  readonly scope: Scope;
  readonly now: Instant;
  readonly oldestFirst: boolean;
}

/** The range of windows that the filter allows and that earlier pages have not covered. */
function scanRangeOf(listing: Listing, after: Position | null): ScanRange {
  const { job, cohort, window, from, to, oldestFirst } = listing;
  const [earliest, latest] = oldestFirst ? [after?.number, null] : [null, after?.number];
  const unbounded = Number.MAX_SAFE_INTEGER;
  return {
    ...{ job, cohort, oldestFirst },
    from: Math.max(from ?? -unbounded, window ?? -unbounded, earliest ?? -unbounded),
    to: Math.min(to ?? unbounded, (window ?? unbounded) + 1, (latest ?? unbounded) + 1),
  };
}

const OPEN_OR_BREACHED: readonly Health[] = ['PENDING', 'LATE', 'OVERDUE'];

/** Matches the database's order, which compares ids by their bytes. */
const newestFirst = (a: Run, b: Run): number =>
  b.window - a.window || Buffer.compare(Buffer.from(a.id), Buffer.from(b.id));

const firstInOrder = (found: Run[], { oldestFirst }: Listing, limit: number): Run[] =>
  found.sort((a, b) => (oldestFirst ? newestFirst(b, a) : newestFirst(a, b))).slice(0, limit);

/**
 * The windows of the first runs that meet a condition. PostgreSQL underestimates the rows of a
 * partial index, and would otherwise sort a whole slice by name.
 */
function windowsOfFirst(
  [where, ...params]: Condition,
  { oldestFirst }: Listing,
  count: number,
): Condition {
  const [comparison, last, direction] = oldestFirst ? ['<=', 'max', 'asc'] : ['>=', 'min', 'desc'];
  return [
    `window_at ${comparison} (select ${last}(window_at) from (select window_at from runs
       where ${where} order by window_at ${direction} limit ${count}) page)`,
    ...params,
  ];
}

async function findRuns(
  db: Reader,
  listing: Listing,
  limit: number,
  after: Position | null,
  versions: Condition | null = null,
): Promise<Run[]> {
  const { oldestFirst, health, now } = listing;
  const wanted = allOf(
    jobInScope(listing.scope),
    versions,
    isNamed('cohort_id', listing.cohort),
    cohortAmong(listing.cohorts),
    equals('window_at', listing.window),
    oneOf(
      SHOWN_STATE,
      listing.state?.map((state) => STATE[state]),
    ),
    health != null && anyOf([...new Set(health)].map((each) => hasHealth(each, now))),
    after && [
      `(window_at <> ? or ${ID_PREFIX} ${oldestFirst ? '<' : '>'} ?)`,
      after.number,
      after.name.slice(0, after.name.lastIndexOf('/') + 1),
    ],
  );
  const order = oldestFirst ? `window_at, ${ID_PREFIX} desc` : `window_at desc, ${ID_PREFIX}`;
  const range = scanRangeOf(listing, after);

  // Uncertain runs are few and have their own index, so the overview need not scan all history.
  if (listing.job == null && listing.state?.every((state) => state === 'UNCERTAIN')) {
    const uncertain = `state = ${STATE.UNCERTAIN} and window_at >= ? and window_at < ?`;
    return select(db, runs, allOf([uncertain, range.from, range.to], wanted), order, limit);
  }
  const scan = (indexCondition?: Condition): Promise<Run[]> =>
    firstRowsOf(db, { ...range, indexCondition }, limit, (slice, remaining) => {
      const where = allOf(slice, wanted);
      const bound = indexCondition ? windowsOfFirst(where, listing, remaining) : null;
      return select(db, runs, allOf(where, bound), order, remaining);
    });
  if (listing.job != null || !health?.every((each) => OPEN_OR_BREACHED.includes(each)))
    return scan();

  // Open runs and decided breaches are also few and indexed. A run goes from open to decided, so
  // reading them in that order cannot miss one that changes between the reads. `+ 0` stops the
  // planner from using the index on `window_at` instead of the index of open runs.
  const open = allOf(
    openAndDue(range.from, Number.MAX_SAFE_INTEGER),
    ['window_at + 0 >= ? and window_at + 0 < ?', range.from, range.to],
    wanted,
  );
  const found = await select(db, runs, open, order.replace('window_at', 'window_at + 0'), limit);
  for (const state of new Set(listing.state ?? RUN_STATES)) {
    found.push(...(await scan([`${DECIDED_BREACH} and state = ?`, STATE[state]])));
  }
  return firstInOrder([...new Map(found.map((run) => [run.id, run])).values()], listing, limit);
}

/** Reads an experiment's runs job by job, so that the cost does not depend on the other jobs. */
export async function listRuns(
  db: Reader,
  listing: Listing,
  limit: number,
  after: Position | null,
): Promise<Run[]> {
  if (listing.experiment == null) return findRuns(db, listing, limit, after);
  let found: Run[] = [];
  for (const [job, versions] of await jobsEverIn(db, listing.experiment, listing)) {
    // Once the page is full, no window beyond its last one can be on it.
    const last = found[limit - 1]?.window;
    const bound = last !== undefined && (listing.oldestFirst ? { to: last + 1 } : { from: last });
    const own = await findRuns(db, { ...listing, job, ...bound }, limit, after, versions);
    found = firstInOrder([...found, ...own], listing, limit);
  }
  return found;
}
