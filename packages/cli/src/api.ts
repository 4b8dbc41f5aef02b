import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import type { Ledger, RequestOptions } from '@runledger/sdk';
import { clientSettings } from './client-settings.ts';
import type { PageEndFragment } from './generated/graphql.ts';
import { lightFetch } from './light-fetch.ts';

export interface Page<Node> {
  edges: { node: Node }[];
  pageInfo: PageEndFragment;
}

/** A command that subscribes must pass the global `fetch`. */
export async function connect(fetch = lightFetch): Promise<Ledger> {
  const { createLedger } = await import('@runledger/sdk');
  return createLedger({ ...(await clientSettings()), fetch });
}

/**
 * Does not retry unless `options` says so: someone at a terminal wants to know at once that the
 * ledger is down.
 */
export async function request<Result, Variables>(
  document: TypedDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
  options?: RequestOptions,
): Promise<Result> {
  return (await connect()).request(document, variables, options);
}

/** Sends a mutation exactly once, since a repeat could undo what someone else did in between. */
export async function mutate<Result, Variables>(
  document: TypedDocumentNode<Result, Variables>,
  variables: NoInfer<Variables>,
): Promise<Result> {
  const { LedgerUnavailableError } = await import('@runledger/sdk');
  try {
    return await request(document, variables);
  } catch (error) {
    if (!(error instanceof LedgerUnavailableError)) throw error;
    const advice =
      'The change is unconfirmed and may have been made. Check "runledger audit" before repeating it.';
    throw new Error(`${error.message} ${advice}`, { cause: error });
  }
}

/** Fetches every page of a list, and returns the items that satisfy `predicate`. */
export async function fetchAllPages<Node>(
  fetchPage: (after: string | null) => Promise<{ page: Page<Node> } | null>,
  predicate: (node: Node) => boolean = () => true,
): Promise<Node[]> {
  const nodes: Node[] = [];
  let response = await fetchPage(null);
  while (response) {
    const { edges, pageInfo } = response.page;
    nodes.push(...edges.map(({ node }) => node).filter(predicate));
    response = pageInfo.hasNextPage ? await fetchPage(pageInfo.endCursor) : null;
  }
  return nodes;
}
