import type { Decision } from '../domain/decision.ts';
import type { EventFilter, LedgerEvent } from '../domain/event.ts';
import type { Run } from '../domain/run.ts';
import { decisions, runs } from '../store/tables.ts';
import { type FeedPage, Follower, pastRetention } from './feed.ts';
import type { Call } from './ledger.ts';
import { parseFilter, visible } from './read-events.ts';

/** A call that outlasts the check of its key. */
export interface LongCall extends Call {
  /** Rejects if the key has been revoked since. */
  readonly reauthenticate: () => Promise<unknown>;
}

/** Read it either event by event, or in `pages`, of which none is empty. */
export interface Following extends AsyncIterable<LedgerEvent> {
  readonly pages: AsyncIterable<FeedPage>;
  /** Ends even a stream that is idle. */
  readonly stop: () => void;
}

/** The place in the feed is fixed before this resolves. */
export async function followEvents(
  { ledger, caller, reauthenticate }: LongCall,
  filter: EventFilter,
  after?: string | null,
): Promise<Following> {
  const { feed } = ledger;
  const parsed = parseFilter(caller, filter);
  const from =
    after == null ? await feed.latest() : await feed.placeOf(after.replace(/\.\d+$/, ''));
  if (after != null) await feed.requireAllSince(from);
  await reauthenticate(); // A revocation from now on is an event, and wakes the follower.
  const follower = new Follower();

  const pages = (async function* (): AsyncGenerator<FeedPage> {
    for await (const { events, moment } of feed.follow(parsed, from, follower)) {
      await reauthenticate();
      const shown = events.length > 0 ? await visible(moment.db, caller, events) : events;
      if (shown.length > 0) yield { events: shown, moment };
    }
  })();
  return {
    pages,
    stop: () => follower.stop(),
    async *[Symbol.asyncIterator]() {
      for await (const { events } of pages) yield* events;
    },
  };
}

export const followDecisions = (
  call: LongCall,
  { job, after }: { readonly job?: string | null; readonly after?: string | null },
): Promise<Following> => followEvents(call, { job, types: ['DECISION_RECORDED'] }, after);

export interface OverdueRun {
  readonly run: Run;
  readonly decision: Decision;
}

export async function overdueRunOf({ ledger }: Call, { seq }: LedgerEvent): Promise<OverdueRun> {
  const decision = await ledger.db.get(decisions, { seq });
  const run = decision && (await ledger.db.get(runs, { id: decision.runId }));
  if (!run) throw pastRetention();
  return { decision, run };
}
