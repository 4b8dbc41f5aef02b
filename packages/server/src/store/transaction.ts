import type { FilterQuery, RequiredEntityData } from '@mikro-orm/core';
import type { SqlEntityManager } from '@mikro-orm/knex';
import type { NewEvent } from '../domain/event.ts';
import type { Instant } from '../domain/instant.ts';
import type { Policy } from '../domain/job.ts';
import { type PolicyCache, Reader, ROWS_PER_STATEMENT } from './reader.ts';
import { events, type Head, head, type Table, TABLES } from './tables.ts';
import { WrittenRows } from './written-rows.ts';

const NO_DETAILS = { job: null, experiment: null, cohort: null, runId: null, incidentId: null };

/**
 * The working set of the ledger's only writer.
 *
 * A row that is put is seen at once by every read, but reaches the database later, with the rest
 * of its table in one statement. Nobody else can write meanwhile, so what was looked up stays true.
 */
export class Transaction extends Reader {
  /** Rises with each write, so that a command can be seen to have changed nothing. */
  changes = 0;

  protected override readonly remembers = true;
  protected override readonly isCommitted = (policy: Policy): boolean =>
    policy.createdAt !== this.now;

  private readonly written = new Map<unknown, unknown>();
  private statements: Promise<unknown> = Promise.resolve();

  constructor(
    em: SqlEntityManager,
    policyCache: PolicyCache,
    readonly now: Instant,
    private currentHead: Head,
  ) {
    super(em, policyCache);
  }

  get head(): Head {
    return this.currentHead;
  }

  updateHead(changes: Partial<Head>): void {
    this.currentHead = { ...this.currentHead, ...changes };
    this.put(head, this.currentHead);
  }

  /** Appends to the feed, and returns the event's number. */
  emit(event: NewEvent): number {
    const seq = this.head.lastEvent + 1;
    this.updateHead({ lastEvent: seq });
    this.put(events, { ...NO_DETAILS, actor: null, reason: null, ...event, seq, at: this.now });
    return seq;
  }

  /** Adds a row, or replaces the one with its primary key. */
  put<Row extends object>(table: Table<Row>, row: Row): void {
    this.changes++;
    this.writtenTo(table).put(row);
  }

  remove<Row extends object>(table: Table<Row>, where: FilterQuery<Row>): Promise<void> {
    return this.changeDirectly(() => this.em.nativeDelete<Row>(table.schema, where));
  }

  /** For a change to more rows than are worth loading. */
  update(sql: string, params: unknown[]): Promise<void> {
    return this.changeDirectly(() => this.em.execute(sql, params, 'run'));
  }

  override async all<Row extends object>(
    table: Table<Row>,
    match: Partial<Row>,
  ): Promise<readonly Row[]> {
    return this.writtenTo(table).overlay(await super.all(table, match), match);
  }

  /** Sends all that was put. It fails if any statement has, even one whose error was swallowed. */
  flush(): Promise<void> {
    return this.run(async () => {
      const unsent = TABLES.map((table) => ({ table, rows: this.writtenTo(table).takeUnsent() }));
      for (const { table, rows } of unsent) {
        while (rows.length > 0) await this.upsert(table, rows.splice(0, ROWS_PER_STATEMENT));
      }
    });
  }

  /** One statement at a time, and none after a failure. */
  protected override run<Result>(statement: () => Promise<Result>): Promise<Result> {
    const result = this.statements.then(statement);
    this.statements = result;
    return result;
  }

  protected override async query<Result>(statement: () => Promise<Result>): Promise<Result> {
    await this.flush();
    return this.run(statement);
  }

  /** The working set cannot tell what such a statement did, so it starts afresh. */
  private async changeDirectly(statement: () => Promise<unknown>): Promise<void> {
    this.changes++;
    await this.query(statement);
    this.loaders.clear();
    this.written.clear();
  }

  private writtenTo<Row extends object>(table: Table<Row>): WrittenRows<Row> {
    if (!this.written.has(table)) this.written.set(table, new WrittenRows(table));
    return this.written.get(table) as WrittenRows<Row>;
  }

  private async upsert<Row extends object>(table: Table<Row>, rows: Row[]): Promise<void> {
    const { props } = this.em.getMetadata<Row>(table.schema);
    const columns = (primary: boolean): string[] =>
      props.filter((prop) => Boolean(prop.primary) === primary).flatMap((prop) => prop.fieldNames);
    const updates = columns(false).map((column) => `"${column}" = excluded."${column}"`);

    await this.em
      .getDriver()
      .nativeInsertMany(
        table.name,
        rows as RequiredEntityData<Row>[],
        { ctx: this.em.getTransactionContext<object>() },
        (insert) =>
          `${insert} on conflict (${columns(true).join()}) do update set ${updates.join()}`,
      );
  }
}
