import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import type { Connection } from './connect.ts';
import { keepTrying, PATIENCE } from './keep-trying.ts';
import { send } from './send.ts';

export interface RequestOptions {
  /** Aborting throws the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Send it again while the ledger is unavailable. Only for what is safe to repeat. */
  retry?: boolean | undefined;
  /** Milliseconds for the whole request, retries included. Default: 14,000. */
  timeout?: number | undefined;
}

export function request<Result, Variables>(
  connection: Connection,
  document: TypedDocumentNode<Result, Variables> | string,
  variables: Variables,
  { signal, retry = false, timeout = PATIENCE }: RequestOptions = {},
): Promise<Result> {
  if (!retry) return send(connection, document, variables, { timeout, signal });
  return keepTrying(connection.runtime, { timeout, signal }, (limits) =>
    send(connection, document, variables, limits),
  );
}
