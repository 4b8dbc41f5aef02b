import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print } from 'graphql';
import { createClient } from 'graphql-sse';
import type { LedgerRefusedError, LedgerUnavailableError } from '../errors.ts';
import type { Connection } from '../transport/connect.ts';
import { explainAnswer, explainThrown, unavailable } from '../transport/explain-failure.ts';
import { unlessAborted, within } from '../wait.ts';

/** The server sends a keep-alive every 12 s, so this is three of them missed. */
const LONGEST_SILENCE = 40_000;

/** One subscription on one connection. It returns when the server ends it, and throws on a break. */
export async function* subscribe<Result, Variables extends Record<string, unknown>>(
  connection: Connection,
  document: TypedDocumentNode<Result, Variables>,
  variables: Variables,
  signal: AbortSignal | undefined,
): AsyncGenerator<Result, void> {
  const { runtime } = connection;
  const endpoint = connection.endpoint();
  const leave = new AbortController();
  // graphql-sse keeps only the message of what its fetch throws.
  let failure: LedgerRefusedError | LedgerUnavailableError | undefined;
  let answered = { status: 200, headers: new Headers() };
  // graphql-sse reads as fast as it can, into a queue with no bound. It gets no more while anything
  // is left in there, so what a slow reader has yet to see waits in the ledger.
  let unread = 0;
  let onAllRead: (() => void) | undefined;

  async function hear<T extends object>(sound: Promise<T>): Promise<T> {
    const heard = await within(runtime, LONGEST_SILENCE, unlessAborted(sound, leave.signal));
    if (!heard) throw (failure = unavailable(endpoint, 'the connection fell silent'));
    return heard;
  }

  async function openStream(url: string, init: RequestInit): Promise<Response> {
    const response = await hear(runtime.fetch(url, { ...init, signal: leave.signal }));
    const { status, headers, body } = response;
    if (!body || !headers.get('content-type')?.includes('text/event-stream')) {
      const json = response.json().catch(() => null);
      const { errors } = await hear(json.then((answer) => Object(answer) as { errors?: unknown }));
      throw (failure = explainAnswer(endpoint, { status, headers, errors }, runtime.now()));
    }

    // Passed on as a 200 whatever its status, since a refusal may come as an event.
    const reader = (body as ReadableStream<Uint8Array>).getReader();
    const pull = async (stream: ReadableStreamDefaultController): Promise<void> => {
      if (unread > 0) await new Promise<void>((resolve) => (onAllRead = resolve));
      const { value } = await hear(reader.read());
      // graphql-sse can wait for ever on a stream that merely closes.
      if (!value) throw new Error('The stream has ended.');
      stream.enqueue(value);
    };
    answered = { status, headers };
    return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
  }

  const close = (): void => leave.abort();
  const { url, headers } = endpoint;
  const client = createClient({
    url,
    headers,
    fetchFn: openStream,
    retryAttempts: 0,
    on: {
      message: ({ event }) => {
        if (event === 'next') unread++;
      },
    },
  });

  signal?.throwIfAborted();
  signal?.addEventListener('abort', close);
  try {
    for await (const result of client.iterate<Result>({ query: print(document), variables })) {
      signal?.throwIfAborted();
      const { data, errors } = result;
      if (!data || errors?.length) {
        throw (failure = explainAnswer(endpoint, { ...answered, errors }, runtime.now()));
      }
      yield data;
      if (--unread === 0) onAllRead?.();
    }
  } catch (error) {
    throw failure ?? explainThrown(endpoint, error);
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}
