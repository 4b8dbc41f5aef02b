import { types } from 'node:util';
import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { ClientError, GraphQLClient } from 'graphql-request';
import { unlessAborted, within } from '../wait.ts';
import type { Connection } from './connect.ts';
import { explainAnswer, explainThrown, unavailable } from './explain-failure.ts';

export interface TryLimits {
  timeout: number;
  signal?: AbortSignal | undefined;
}

/** One try. Giving up closes its connection, so the next try is not sent down a dead one. */
export async function send<Result, Variables>(
  connection: Connection,
  document: TypedDocumentNode<Result, Variables> | string,
  variables: Variables,
  { timeout, signal }: TryLimits,
): Promise<Result> {
  signal?.throwIfAborted();
  const { runtime } = connection;
  const endpoint = connection.endpoint();
  const leave = new AbortController();
  const client = new GraphQLClient(endpoint.url, {
    headers: endpoint.headers,
    fetch: runtime.fetch,
    signal: leave.signal,
    jsonSerializer: { parse: JSON.parse, stringify: (body) => JSON.stringify(body, keepBadValues) },
  });

  const answer = client.request<Result | null | undefined>(document, variables as object).then(
    (data) => {
      if (data == null || Array.isArray(data)) throw unavailable(endpoint, 'no GraphQL answer');
      return data;
    },
    (error: unknown) => {
      throw error instanceof ClientError
        ? explainAnswer(endpoint, error.response, runtime.now())
        : explainThrown(endpoint, error);
    },
  );

  try {
    const data = await within(runtime, timeout, unlessAborted(answer, signal));
    if (data === undefined) throw unavailable(endpoint, `no answer in ${Math.round(timeout)} ms`);
    return data;
  } catch (error) {
    leave.abort();
    throw error;
  }
}

/**
 * JSON writes NaN and an invalid Date as null, which the ledger reads as "clear this field" or
 * "pick the window yourself". As text they are refused by name.
 */
function keepBadValues(this: Record<string, unknown>, name: string, value: unknown): unknown {
  const original = this[name];
  if (typeof original === 'bigint') return Number(original);
  const numeric = typeof original === 'number' || types.isDate(original);
  return numeric && !Number.isFinite(Number(original)) ? String(original) : value;
}
