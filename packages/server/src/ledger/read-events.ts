import { type Caller, covers, jobInScope } from '../domain/access.ts';
import type { Decision } from '../domain/decision.ts';
import type { EventFilter, LedgerEvent } from '../domain/event.ts';
import { optional, optionalName, parsePageSize } from '../domain/limits.ts';
import type { Page, PageRequest } from '../domain/page.ts';
import { parseRunId, type Run, runId } from '../domain/run.ts';
import { listEvents } from '../store/queries/list-events.ts';
import type { Reader } from '../store/reader.ts';
import { decisions, runs } from '../store/tables.ts';
import { pastRetention } from './feed.ts';
import { presentJobsOf } from './holds.ts';
import type { Call } from './ledger.ts';

/** A call that outlasts the check of its key. */
export interface LongCall extends Call {
  /** Rejects if the key has been revoked since. */
  readonly reauthenticate: () => Promise<unknown>;
}

export interface OverdueRun {
  readonly run: Run;
  readonly decision: Decision;
}

const parseFilter = (caller: Caller, filter: EventFilter): EventFilter => ({
  types: filter.types,
  job: optional(filter.job, (job) => jobInScope(caller, job)),
  experiment: optionalName('experiment', filter.experiment),
  runId: optional(filter.runId, (id) => {
    const key = parseRunId(id);
    jobInScope(caller, key.job);
    return runId(key);
  }),
});

async function maySee(db: Reader, caller: Caller, event: LedgerEvent): Promise<boolean> {
  if (event.type.startsWith('KEY_')) return caller.role === 'ADMIN' && caller.jobs === null;
  if (event.type.startsWith('CHANNEL_')) return caller.jobs === null;
  if (event.job !== null) return covers(caller.jobs, event.job);
  if (event.experiment === null || caller.jobs === null) return true;
  return (await presentJobsOf(db, event.experiment)).some(({ name }) => covers(caller.jobs, name));
}

async function visible({ ledger, caller }: Call, events: LedgerEvent[]): Promise<LedgerEvent[]> {
  const allowed = await Promise.all(events.map((event) => maySee(ledger.db, caller, event)));
  return events.filter((_, index) => allowed[index]);
}

/**
 * Oldest first. A page is shorter than asked where it had events that the key may not see.
 *
 * Some expired events are kept as evidence, and a list from the start shows them. A cursor among
 * those carries the last expired event, and is good for this list until more expire.
 */
export async function readEvents(
  call: Call,
  filter: EventFilter,
  page: PageRequest,
): Promise<Page<LedgerEvent>> {
  const { db, feed } = call.ledger;
  const size = parsePageSize(page.first);
  const [cursor, knownExpired] = page.after?.split('.') ?? [];
  const after = cursor === undefined ? 0 : await feed.placeOf(cursor);
  const { lastEvent: through, lastExpiredEvent } = await call.ledger.head();

  const found = await listEvents(
    db,
    parseFilter(call.caller, filter),
    { after, through },
    size + 1,
  );
  if (cursor !== undefined) await feed.requireAllSince(Math.max(after, Number(knownExpired) || 0));

  const scanned = found.slice(0, size);
  const cursorOf = (event: LedgerEvent): string =>
    feed.cursorOf(event) + (event.seq < lastExpiredEvent ? `.${lastExpiredEvent}` : '');
  return {
    edges: (await visible(call, scanned)).map((node) => ({ node, cursor: cursorOf(node) })),
    pageInfo: { hasNextPage: found.length > size, endCursor: optional(scanned.at(-1), cursorOf) },
  };
}

/** The place in the feed is fixed before this resolves, and `return` ends even an idle stream. */
async function subscribe<Item>(
  call: LongCall,
  filter: EventFilter,
  after: string | null | undefined,
  itemOf: (event: LedgerEvent) => Promise<Item>,
): Promise<AsyncIterableIterator<Item>> {
  const { feed } = call.ledger;
  const parsed = parseFilter(call.caller, filter);
  const from =
    after == null ? await feed.latest() : await feed.placeOf(after.replace(/\.\d+$/, ''));
  if (after != null) await feed.requireAllSince(from);
  const stop = new AbortController();

  const items = (async function* (): AsyncGenerator<Item, undefined> {
    for await (const events of feed.follow(parsed, from, stop)) {
      await call.reauthenticate();
      yield* await Promise.all((await visible(call, events)).map(itemOf));
    }
  })();
  const iterator: AsyncIterableIterator<Item> = {
    [Symbol.asyncIterator]: () => iterator,
    next: () => items.next(),
    return() {
      stop.abort();
      return items.return(undefined);
    },
  };
  return iterator;
}

export const followEvents = (
  call: LongCall,
  filter: EventFilter,
  after?: string | null,
): Promise<AsyncIterable<LedgerEvent>> =>
  subscribe(call, filter, after, (event) => Promise.resolve(event));

export const followDecisions = (
  call: LongCall,
  { job, after }: { readonly job?: string | null; readonly after?: string | null },
): Promise<AsyncIterable<OverdueRun>> =>
  subscribe(call, { job, types: ['DECISION_RECORDED'] }, after, async ({ seq }) => {
    const decision = await call.ledger.db.get(decisions, { seq });
    const run = decision && (await call.ledger.db.get(runs, { id: decision.runId }));
    if (!run) throw pastRetention();
    return { decision, run };
  });
