import { once } from 'node:events';
import { LRUCache } from 'lru-cache';
import { type EventFilter, type LedgerEvent, matches } from '../domain/event.ts';
import { fromCursor, toCursor } from '../domain/page.ts';
import { Refusal } from '../domain/refusal.ts';
import { listEvents } from '../store/queries/list-events.ts';
import type { Store } from '../store/store.ts';
import { events } from '../store/tables.ts';

const PAGE = 500;

export const pastRetention = (): Refusal =>
  new Refusal(
    'CURSOR_EXPIRED',
    "Events after this cursor are past the ledger's retention. Read the present state, and go on " +
      'from latestCursor.',
  );

/**
 * The events, in order. A follower holds nothing but its place and pulls the next page when it is
 * ready, so history and live events are one path, with no seam at which to lose or repeat one.
 */
export class Feed {
  private readonly followers = new Set<AbortController>();
  private ended = false;

  /** Followers that keep up all ask for the same page at the same moment. */
  private readonly recent = new LRUCache<string, LedgerEvent[], { after: number; through: number }>(
    {
      max: 8,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => listEvents(this.store.db, {}, context, PAGE),
    },
  );

  constructor(private readonly store: Store) {}

  get subscribers(): number {
    return this.followers.size;
  }

  /** A ledger that is restored from a backup uses a number again, but not at the same time. */
  cursorOf({ seq, at }: Pick<LedgerEvent, 'seq' | 'at'>): string {
    return toCursor({ number: seq, name: `${this.store.head.id}@${at.toString(36)}` });
  }

  async latestCursor(): Promise<string> {
    const seq = await this.latest();
    return this.cursorOf((await this.store.db.get(events, { seq })) ?? { seq, at: 0 });
  }

  async latest(): Promise<number> {
    return (await this.store.refresh()).lastEvent;
  }

  async placeOf(cursor: string): Promise<number> {
    const { number, name } = fromCursor(cursor);
    if (!name.startsWith(`${this.store.head.id}@`) || number < 0) {
      throw new Refusal('CURSOR_EXPIRED', 'This cursor is not from the history of this ledger.');
    }
    const ahead = number > (await this.latest());
    const event = await this.store.db.get(events, { seq: number });
    if (ahead || (event && this.cursorOf(event) !== cursor)) {
      throw new Refusal(
        'CURSOR_EXPIRED',
        'This cursor is from history that was lost when the ledger was restored from a backup.',
      );
    }
    return number;
  }

  /** Call it after reading: the head says that events have expired before any is deleted. */
  async requireAllSince(place: number): Promise<void> {
    if (place < (await this.store.refresh()).lastExpiredEvent) throw pastRetention();
  }

  /** Looks for other servers' events, if anyone is waiting for them. */
  async poll(): Promise<void> {
    if (this.followers.size > 0) await this.store.refresh();
  }

  /** Yields pages, empty ones too, until `stop` is aborted or the feed ends. */
  async *follow(
    filter: EventFilter,
    from: number,
    stop: AbortController,
  ): AsyncGenerator<LedgerEvent[]> {
    const { signal } = stop;
    this.followers.add(stop);
    try {
      for (let after = from; !signal.aborted && !this.ended;) {
        const through = this.store.head.lastEvent;
        if (through > after) {
          const page = await this.read(filter, after, through);
          after = page[PAGE - 1]?.seq ?? through;
          yield page;
        } else {
          await once(this.store, 'head', { signal }).catch(() => undefined);
        }
      }
    } finally {
      this.followers.delete(stop);
    }
  }

  end(): void {
    this.ended = true;
    for (const follower of this.followers) follower.abort();
  }

  private async read(filter: EventFilter, after: number, through: number): Promise<LedgerEvent[]> {
    const context = { after, through };
    const page =
      through - after > PAGE
        ? await listEvents(this.store.db, filter, context, PAGE)
        : await this.recent.forceFetch(`${after} ${through}`, { context });
    if (page.length < through - after) await this.requireAllSince(after);
    return page.filter((event) => matches(filter, event));
  }
}
