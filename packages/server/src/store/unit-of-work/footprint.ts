import { attempts, events, type Head, members, runs, type Table } from '../tables/index.ts';

/**
 * The tables in which each row belongs to one cohort of one job. An ordinary report changes only
 * these, and appends events. Everything else is its context.
 */
export const COHORT_TABLES: readonly unknown[] = [runs, attempts, members];

interface Identifiers {
  readonly id?: string;
  readonly runId?: string;
  readonly job?: string;
  readonly cohort?: string;
}

/** Returns `job/cohort` for a row of a cohort table, or for a look-up that is limited to one. */
function cohortOf({ id, runId = id, job, cohort }: Identifiers): string | undefined {
  if (runId !== undefined) return runId.slice(0, runId.lastIndexOf('/'));
  return job === undefined || cohort === undefined ? undefined : `${job}/${cohort}`;
}

/** The fields of the head that change all the time. No report depends on their newest values. */
const RUNNING_FIELDS: readonly (keyof Head)[] = [
  'heartbeatAt',
  'servers',
  'watchdogSeenAt',
  'workerClock',
  'lastEvent',
];

/** The cohorts that a transaction has touched, for as long as it has touched nothing else. */
export class Footprint {
  private touched: Set<string> | undefined = new Set();

  /** Sorted, so that transactions lock them in the same order. Undefined if it is not limited to any. */
  get cohorts(): string[] | undefined {
    return this.touched && [...this.touched].sort();
  }

  get isLimited(): boolean {
    return this.touched !== undefined;
  }

  /** An attempt's key needs no cohort: a stored one never moves, and a new one must be unique. */
  addLookUp<Row extends object>(table: Table<Row>, match: Partial<Row>): void {
    if (COHORT_TABLES.includes(table) && !('key' in match)) this.addCohortOf(match);
  }

  addWrite<Row extends object>(table: Table<Row>, row: Row): void {
    if (!this.touched || (table as unknown) === events) return;
    if (COHORT_TABLES.includes(table)) this.addCohortOf(row);
    else this.addEverything();
  }

  addEverything(): void {
    this.touched = undefined;
  }

  private addCohortOf(identifiers: Identifiers): void {
    const cohort = cohortOf(identifiers);
    if (cohort === undefined) this.addEverything();
    else this.touched?.add(cohort);
  }
}

export const changesContext = (before: Head, after: Head): boolean =>
  (Object.keys(after) as (keyof Head)[]).some(
    (field) => after[field] !== before[field] && !RUNNING_FIELDS.includes(field),
  );
