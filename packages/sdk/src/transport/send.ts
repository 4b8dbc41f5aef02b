import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { getOperationAST, parse, print, type DocumentNode } from 'graphql';
import { ClientError, GraphQLClient } from 'graphql-request';
import { LedgerRefusedError, messageOf } from '../errors.ts';
import { unlessAborted, withTimeout } from '../wait.ts';
import type { Connection } from './connect.ts';
import { errorFromResponse, errorFromThrown, unavailableError } from './map-errors.ts';
import type { Endpoint } from './read-settings.ts';
import { toJson } from './to-json.ts';

interface PrintedDocument {
  query: string;
  operationName?: string | undefined;
}

/** The limits for one try of a request. `timeout` is in milliseconds. */
export interface TryLimits {
  timeout: number;
  signal?: AbortSignal | undefined;
  /** A larger request is refused as invalid, without being sent. */
  maxBytes?: number | undefined;
}

/**
 * Sends a request once. A timeout or abort closes its connection, so that the next try does not
 * reuse a dead one.
 */
export async function send<Result, Variables>(
  connection: Connection,
  document: TypedDocumentNode<Result, Variables> | string,
  variables: Variables,
  { timeout, signal, maxBytes }: TryLimits,
): Promise<Result> {
  signal?.throwIfAborted();
  const { runtime } = connection;
  const endpoint = connection.endpoint();
  const abortController = new AbortController();
  const isParsed = typeof document === 'object' && 'kind' in document;
  const { query, ...named }: PrintedDocument = isParsed
    ? printCached(document)
    : { query: document, operationName: operationNameOf(document) };
  const body = serialise(endpoint, { query, variables, ...named });
  if (maxBytes !== undefined && Buffer.byteLength(body) > maxBytes) {
    throw new LedgerRefusedError('BAD_USER_INPUT', `The request is over ${maxBytes} bytes.`);
  }
  const client = new GraphQLClient(endpoint.url, {
    headers: endpoint.headers,
    fetch: runtime.fetch,
    signal: abortController.signal,
    excludeOperationName: true,
    jsonSerializer: { parse: JSON.parse, stringify: () => body },
  });

  const response = client.request<Result | null | undefined>(query).then(
    (data) => {
      if (data == null || Array.isArray(data)) {
        throw unavailableError(endpoint, 'no GraphQL answer');
      }
      return data;
    },
    (error: unknown) => {
      throw error instanceof ClientError
        ? errorFromResponse(endpoint, error.response, runtime.now())
        : errorFromThrown(endpoint, error);
    },
  );

  try {
    const data = await withTimeout(runtime, timeout, unlessAborted(response, signal));
    if (data === undefined) {
      throw unavailableError(endpoint, `no answer in ${Math.round(timeout)} ms`);
    }
    return data;
  } catch (error) {
    abortController.abort();
    throw error;
  }
}

/** A value that JSON cannot hold is the caller's mistake, so sending it again could not help. */
function serialise(endpoint: Endpoint, body: object): string {
  try {
    return toJson(body);
  } catch (error) {
    const message = `The request cannot be written as JSON, and was not sent. ${messageOf(error)}`;
    throw new LedgerRefusedError('BAD_USER_INPUT', endpoint.redact(message));
  }
}

/** The ledger explains a syntax error better than this could. */
function operationNameOf(query: string): string | undefined {
  try {
    return getOperationAST(parse(query))?.name?.value;
  } catch {
    return undefined;
  }
}

const printCache = new WeakMap<DocumentNode, PrintedDocument>();

/**
 * Without this cache, graphql-request would print the document, or parse it for its name, on every
 * request.
 */
function printCached(document: DocumentNode): PrintedDocument {
  const entry = printCache.get(document) ?? {
    query: print(document),
    operationName: getOperationAST(document)?.name?.value,
  };
  printCache.set(document, entry);
  return entry;
}
