import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { useEffect, useState } from 'react';
import { keepFresh, type Pace } from './keep-fresh.ts';
import { type ApiError, request } from './request.ts';

export interface Query<Data> {
  /** The last answer. It stays while a newer one is on its way, or has failed. */
  readonly data?: Data;
  readonly error?: ApiError;
  /** `data` answers other variables than the present ones. */
  readonly outdated: boolean;
}

/** Asks a query, and keeps its answer fresh. */
export function useQuery<Data, Variables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  pace: Pace = 'live',
): Query<Data> {
  const asked = JSON.stringify(variables);
  const [last, setLast] = useState<{ asked?: string; data?: Data; error?: ApiError }>({});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    async function load(): Promise<boolean> {
      try {
        const data = await request(document, JSON.parse(asked) as Variables, signal);
        if (!signal.aborted) setLast({ asked, data });
        return true;
      } catch (error) {
        if (!signal.aborted) setLast((before) => ({ ...before, error: error as ApiError }));
        return false;
      }
    }
    keepFresh(load, pace, signal);
    return () => controller.abort();
  }, [document, asked, pace]);

  return { data: last.data, error: last.error, outdated: last.asked !== asked };
}
