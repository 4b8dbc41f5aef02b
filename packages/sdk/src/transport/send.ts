import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { getOperationAST, print, type DocumentNode } from 'graphql';
import { ClientError, GraphQLClient } from 'graphql-request';
import { unlessAborted, within } from '../wait.ts';
import type { Connection } from './connect.ts';
import { explainAnswer, explainThrown, unavailable } from './explain-failure.ts';
import { toJson } from './to-json.ts';

interface Printed {
  query: string;
  operationName?: string | undefined;
}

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
  const isParsed = typeof document === 'object' && 'kind' in document;
  const { query, ...named }: Printed = isParsed ? printOnce(document) : { query: document };
  const client = new GraphQLClient(endpoint.url, {
    headers: endpoint.headers,
    fetch: runtime.fetch,
    signal: leave.signal,
    excludeOperationName: isParsed,
    jsonSerializer: {
      parse: JSON.parse,
      stringify: (body) => toJson({ ...(body as object), ...named }),
    },
  });

  const answer = client.request<Result | null | undefined>(query, variables as object).then(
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

const printed = new WeakMap<DocumentNode, Printed>();

/** graphql-request would print a document, or parse its text for the name, at every request. */
function printOnce(document: DocumentNode): Printed {
  const known = printed.get(document) ?? {
    query: print(document),
    operationName: getOperationAST(document)?.name?.value,
  };
  printed.set(document, known);
  return known;
}
