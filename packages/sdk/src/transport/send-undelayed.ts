import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import type { Connection } from './connect.ts';
import { send, type TryLimits } from './send.ts';

/** A request has usually left the process by this time. */
const CHECK_AFTER_MS = 250;
/** If that check comes later than this, something has blocked the event loop. */
export const MIN_RESEND_MS = 750;

/**
 * Like `send`, for a request that has a `sentAt`. The ledger counts times back from a request's
 * arrival, so one that waits in a blocked process would date its work too late. If the process is
 * blocked just after sending, this abandons the request and sends it again with new variables.
 */
export async function sendUndelayed<Result, Variables>(
  connection: Connection,
  document: TypedDocumentNode<Result, Variables> | string,
  variables: () => NoInfer<Variables>,
  { signal, ...limits }: TryLimits,
): Promise<Result> {
  const { runtime } = connection;
  for (;;) {
    const blocked = new AbortController();
    const lateAt = runtime.monotonic() + MIN_RESEND_MS;
    const cancelCheck = runtime.after(CHECK_AFTER_MS, () => {
      if (runtime.monotonic() > lateAt) blocked.abort();
    });
    try {
      const either = signal ? AbortSignal.any([signal, blocked.signal]) : blocked.signal;
      return await send(connection, document, variables(), { ...limits, signal: either });
    } catch (error) {
      if (!blocked.signal.aborted) throw error;
    } finally {
      cancelCheck();
    }
  }
}
