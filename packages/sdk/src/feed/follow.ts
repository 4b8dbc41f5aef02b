import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { messageOf } from '../errors.ts';
import { LatestCursorDocument } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { mayPass, pauseAfter } from '../transport/keep-trying.ts';
import { request } from '../transport/request.ts';
import { sleep } from '../wait.ts';
import { subscribe } from './subscribe.ts';

/** A server that restarts is back before this many tries, and is worth no warning. */
const FAILURES_BEFORE_WARNING = 3;
/** A connection that lasted longer than any silence is allowed to was a working one. */
const STEADY = 60_000;

export interface FollowOptions {
  /** The cursor of the last item that was handled. Default: from now on. */
  after?: string | undefined;
  /** Aborting ends the loop without an error. */
  signal?: AbortSignal | undefined;
}

/** A subscription that can be resumed. */
export interface Feed<Result, Variables, Item> {
  /** What a warning calls it. */
  name: string;
  document: TypedDocumentNode<Result, Variables>;
  variablesAfter: (cursor: string) => NoInfer<Variables>;
  itemOf: (result: Result) => Item;
}

/** Every item, once and in order, across any number of broken connections. */
export async function* follow<
  Result,
  Variables extends Record<string, unknown>,
  Item extends { cursor: string },
>(
  connection: Connection,
  { name, document, variablesAfter, itemOf }: Feed<Result, Variables, Item>,
  { after, signal }: FollowOptions,
): AsyncGenerator<Item, void> {
  const { runtime } = connection;
  let cursor = after;
  let failures = 0;

  while (!signal?.aborted) {
    const triedAt = runtime.monotonic();
    let failure: unknown;
    try {
      // Without a cursor, a break before the first event would lose what came in the gap.
      cursor ??= (await request(connection, LatestCursorDocument, {}, { signal })).latestCursor;
      for await (const result of subscribe(connection, document, variablesAfter(cursor), signal)) {
        const item = itemOf(result);
        cursor = item.cursor;
        failures = 0;
        yield item;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!mayPass(error)) throw error;
      failure = error;
    }

    if (runtime.monotonic() - triedAt > STEADY) failures = 0;
    if (failures === FAILURES_BEFORE_WARNING) {
      const why = failure ? messageOf(failure) : 'The ledger keeps ending it.';
      connection.warn(`The feed of ${name} is interrupted, and will resume. ${why}`);
    }
    await sleep(runtime, pauseAfter(runtime, failure, failures++), signal).catch(() => undefined);
  }
}
