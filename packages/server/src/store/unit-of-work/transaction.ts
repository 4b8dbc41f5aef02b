import { randomUUID } from 'node:crypto';
import type { FilterQuery } from '@mikro-orm/core';
import type { NewEvent } from '../../domain/event.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { events, type Head, head, jobVersions, type Table, TABLES } from '../tables/index.ts';
import { type JobVersionCache, Reader, ROWS_PER_STATEMENT } from './reader.ts';
import type { Statements } from './statements.ts';
import { WorkingSet } from './working-set.ts';

/** This has every field of an event, because adding a property to a copied object is slow. */
const BLANK_EVENT = {
  ...{ seq: 0, at: 0, type: null, job: null, experiment: null, cohort: null },
  ...{ runId: null, incidentId: null, actor: null, reason: null },
};

const NOT_PREFETCHABLE = new Error('Only look-ups can be prefetched.');

/** Builds one statement, with its parameters, for a batch of rows. */
export type BatchStatement = (
  ids: readonly string[],
  head: Head,
) => readonly [sql: string, ...params: unknown[]];

/** Work that several commands of a transaction ask for, and that is done once for all their ids. */
export type FinalStep = (tx: Transaction, ids: readonly string[]) => Promise<void>;

/**
 * The unit of work of the ledger's only writer.
 *
 * Every read sees a row as soon as it is passed to `put`. The row reaches the database at the next
 * flush, batched with the other rows of its table. Nobody else can write during the transaction, so
 * cached look-ups stay valid.
 */
export class Transaction extends Reader {
  /** Incremented on each write, so that the caller can tell whether a command changed anything. */
  changes = 0;

  protected override readonly isCommitted = (jobVersion: JobVersion): boolean =>
    jobVersion.createdAt !== this.now;

  private readonly workingSets = new Map<unknown, unknown>();
  private readonly deferred = new Map<BatchStatement, Set<string>>();
  private readonly finalSteps = new Map<FinalStep, Set<string>>();
  private lastStatement: Promise<unknown> = Promise.resolve();
  private isPrefetching = false;
  private time: Instant;
  private hasGoneBack = false;
  private hasChanged = false;

  constructor(
    statements: Statements,
    jobVersionCache: JobVersionCache,
    /** The raw clock reading, which is less than `now` if the clock has stepped back. */
    readonly clock: Instant,
    private currentHead: Head,
  ) {
    super(statements, jobVersionCache);
    this.time = Math.max(clock, currentHead.heartbeatAt ?? 0);
  }

  /**
   * Never earlier than the `now` of a previous transaction, so a window that has opened or a
   * deadline that has passed stays that way. The only exception is `setTimeBack`.
   */
  get now(): Instant {
    return this.time;
  }

  /** Runs the ledger's time ahead of the clock. Call it before anything reads `now`. */
  advanceTime(to: Instant): void {
    this.time = Math.max(this.time, to);
  }

  /** For a clock correction, which must also correct everything that is dated after `to`. */
  setTimeBack(to: Instant): void {
    this.time = to;
    this.hasGoneBack = true;
    this.updateHead({ heartbeatAt: to });
  }

  /** A clock correction changes when versions were created, so it does not use the shared cache. */
  override jobVersion(job: string, version: number): Promise<JobVersion> {
    return this.hasGoneBack
      ? this.require(jobVersions, { job, version })
      : super.jobVersion(job, version);
  }

  get head(): Head {
    return this.currentHead;
  }

  updateHead(changes: Partial<Head>): void {
    this.currentHead = { ...this.currentHead, ...changes };
    this.put(head, this.currentHead);
  }

  /** Appends an event to the feed, and returns its sequence number. */
  emit(event: NewEvent): number {
    const seq = this.head.lastEvent + 1;
    this.updateHead({ lastEvent: seq });
    this.put(events, { ...BLANK_EVENT, ...event, seq, at: this.now });
    return seq;
  }

  /** Adds a row, or replaces the one with its primary key. */
  put<Row extends object>(table: Table<Row>, row: Row): void {
    this.changes++;
    if ((table as unknown) !== head) this.markChanged();
    this.workingSetOf(table).put(row);
  }

  /**
   * Schedules a statement to run for a row at the next flush, while the database still holds the
   * row's old values. Rows that are scheduled with the same statement are batched.
   */
  beforeFlush(statement: BatchStatement, id: string): void {
    this.deferred.set(statement, (this.deferred.get(statement) ?? new Set<string>()).add(id));
  }

  /** Schedules a step to run after the transaction's last command. */
  beforeCommit(step: FinalStep, id: string): void {
    this.finalSteps.set(step, (this.finalSteps.get(step) ?? new Set<string>()).add(id));
  }

  async runFinalSteps(): Promise<void> {
    for (const [step, ids] of this.finalSteps) {
      this.finalSteps.delete(step);
      await step(this, [...ids]);
    }
  }

  remove<Row extends object>(table: Table<Row>, where: FilterQuery<Row>): Promise<void> {
    return this.changeDirectly(() => this.statements.remove(table, where));
  }

  /** Runs an SQL statement, for a change to more rows than are worth loading. */
  update(sql: string, params: unknown[]): Promise<void> {
    return this.changeDirectly(() => this.statements.update(sql, params));
  }

  override all<Row extends object>(
    table: Table<Row>,
    match: Partial<Row>,
  ): Promise<readonly Row[]> {
    return this.workingSetOf(table).all(match);
  }

  /**
   * Runs the steps concurrently, to batch and cache their look-ups. Each step is aborted at its
   * first query that is not a look-up, because such queries are neither batched nor cached.
   */
  async prefetch(steps: readonly ((tx: Transaction) => Promise<unknown>)[]): Promise<void> {
    this.isPrefetching = true;
    await Promise.allSettled(steps.map((step) => step(this)));
    this.isPrefetching = false;
  }

  /**
   * Writes all pending rows. It fails if any earlier statement failed, even if that error was
   * caught.
   */
  flush(): Promise<void> {
    return this.run(async () => {
      const unsent = TABLES.map((table) => ({
        table,
        rows: this.workingSetOf(table).takeUnsent(),
      }));
      const deferred = [...this.deferred];
      this.deferred.clear();
      for (const [statement, [...ids]] of deferred) {
        while (ids.length > 0) {
          const [sql, ...params] = statement(ids.splice(0, ROWS_PER_STATEMENT), this.head);
          await this.statements.update(sql, params);
        }
      }
      for (const { table, rows } of unsent) {
        while (rows.length > 0)
          await this.statements.upsert(table, rows.splice(0, ROWS_PER_STATEMENT));
      }
    });
  }

  /** Runs one statement at a time, and none after a failure. */
  protected override run<Result>(statement: () => Promise<Result>): Promise<Result> {
    const result = this.lastStatement.then(statement);
    this.lastStatement = result;
    return result;
  }

  protected override async query<Result>(statement: () => Promise<Result>): Promise<Result> {
    if (this.isPrefetching) throw NOT_PREFETCHABLE;
    await this.flush();
    return this.run(statement);
  }

  /**
   * The working sets cannot tell which rows a direct statement changed, so their caches are
   * cleared.
   */
  private async changeDirectly(statement: () => Promise<unknown>): Promise<void> {
    this.changes++;
    this.markChanged();
    await this.query(statement);
    for (const table of TABLES) this.workingSetOf(table).clearCache();
  }

  private markChanged(): void {
    if (this.hasChanged) return;
    this.hasChanged = true;
    this.updateHead({ dataVersion: randomUUID() });
  }

  private workingSetOf<Row extends object>(table: Table<Row>): WorkingSet<Row> {
    let set = this.workingSets.get(table) as WorkingSet<Row> | undefined;
    if (!set) {
      set = new WorkingSet(table, (match) => super.all(table, match));
      this.workingSets.set(table, set);
    }
    return set;
  }
}
