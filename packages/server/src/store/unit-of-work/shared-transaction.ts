// How several servers write reports to one PostgreSQL at the same time.
//
// A group of reports reads without any lock, and keeps its writes in memory. It then commits in one
// round trip, so a server that stalls holds no lock:
//
// 1. It takes the write lock in shared mode, which waits only for an exclusive transaction.
// 2. It locks the row in `cohort_writes` of each cohort that it read or wrote. It fails if another
//    transaction has written to one of them since it began, or if `head.contextVersion` has changed.
//    Everything that it read is then known to be current.
// 3. It writes its runs and attempts.
// 4. It locks the head and numbers its events. Only here do reports of different cohorts take turns.
//
// A group that fails, or needs more than look-ups and cohort tables, is run again with the exclusive
// lock. An exclusive transaction makes its own changes known in the same two ways: it claims its
// cohorts if it wrote nothing else, and otherwise replaces `contextVersion`.
import type { LedgerEvent } from '../../domain/event.ts';
import type { Statement } from '../dialects/bulk-sql.ts';
import { events, type Head, type Table } from '../tables/index.ts';
import { changesContext } from './footprint.ts';
import { Transaction } from './transaction.ts';

const NEEDS_LOCK = new Error('This transaction needs the exclusive lock.');

const serverIds = ({ servers }: Head): string | undefined =>
  servers
    ?.map(({ id }) => id)
    .sort()
    .join();

export class SharedTransaction extends Transaction {
  /** They are written last, because their numbers are not known until then. */
  readonly events: LedgerEvent[] = [];

  /** The cohorts that it must validate. Throws if that is not enough to make it safe. */
  requireCohorts(): string[] {
    const { storedHead, footprint } = this;
    const { cohorts } = footprint;
    const changesHead =
      changesContext(storedHead, this.head) || serverIds(storedHead) !== serverIds(this.head);
    if (!cohorts || changesHead) throw NEEDS_LOCK;
    return cohorts;
  }

  override all<Row extends object>(
    table: Table<Row>,
    match: Partial<Row>,
  ): Promise<readonly Row[]> {
    this.footprint.addLookUp(table, match);
    return super.all(table, match);
  }

  override get<Row extends object>(
    table: Table<Row>,
    match: Partial<Row>,
  ): Promise<Row | undefined> {
    this.footprint.addLookUp(table, match);
    return super.get(table, match);
  }

  override put<Row extends object>(table: Table<Row>, row: Row): void {
    super.put(table, row);
    if (!this.footprint.isLimited) throw NEEDS_LOCK;
  }

  /** The head is left out, because its changes must be added to those of other servers. */
  override takeWrites(): Statement[] {
    this.sentHead = this.head;
    return super.takeWrites();
  }

  protected override append(event: LedgerEvent): void {
    this.cache.names.addFrom(events, event);
    this.events.push(event);
  }

  /** A query could neither see the pending writes nor be validated. */
  protected override query(): Promise<never> {
    this.footprint.addEverything();
    return Promise.reject(NEEDS_LOCK);
  }
}
