import type { Job } from '../../domain/jobs/job.ts';
import type { Evidence } from '../../domain/runs/evidence.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';

/** Everything that the ledger does differently for each kind of schedule, for one job version. */
export interface Planner {
  /** What planning the job costs besides writing its runs, as a number of runs. */
  readonly cost: number;
  /** The time from which `timetableFrom` counts the job's coming windows, if it needs one. */
  anchor(db: Reader): Promise<Instant | null>;
  /** Writes the opened windows that are not on a timetable. */
  plan(tx: Transaction, job: Job): Promise<void>;
  /** The window for work that started at `at` and names none. An announcement has no cohort. */
  windowFor(
    tx: Transaction,
    cohort: string | null,
    at: Instant,
    finishedAt: Instant | null,
  ): Promise<Instant>;
  /** Looks up the rows that a report for this cohort will need. */
  prefetch(tx: Transaction, cohort: string): Promise<unknown>;
  /** The cohort's runs that may have a start without a finish, newest first. */
  recentRuns(tx: Transaction, cohort: string): Promise<readonly Evidence[]>;
  /** The other runs that stand for the same work as this one. */
  overlappingRuns(tx: Transaction, run: Run): Promise<readonly Evidence[]>;
  /**
   * Must be called after a report or an announcement has saved a run. That may change the run
   * again. Resolves to the other runs that it superseded, as they were before.
   *
   * @param recoveredAt When the success or skip happened, if the change was one.
   */
  onRunSaved(
    tx: Transaction,
    evidence: Evidence,
    recoveredAt: Instant | null,
  ): Promise<readonly Run[]>;
}
