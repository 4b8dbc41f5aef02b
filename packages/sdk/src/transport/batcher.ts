import { unlessAborted, withTimeout } from '../wait.ts';
import type { Connection } from './connect.ts';
import { unavailableError } from './map-errors.ts';
import { perEndpoint } from './per-endpoint.ts';
import {
  sendReports,
  type ReportResponses,
  type ReportInputs,
  type ReportKind,
  type PendingReport,
} from './send-reports.ts';
import type { TryLimits } from './send.ts';

/** The longest that a batch waits for the request in flight, which may be on a dead connection. */
const MAX_BATCH_DELAY_MS = 25;

interface Batch {
  /** The reports whose callers are still waiting. */
  readonly reports: Set<PendingReport>;
  readonly abortController: AbortController;
  cancelTimer?: () => void;
}

/**
 * Sends a report at once if no request is in flight, together with any that are added in the same
 * synchronous step. Otherwise it batches the report with the others that arrive in the meantime.
 */
class Batcher {
  #inFlight: Batch | undefined;
  #next: Batch | undefined;

  /**
   * Adds a report, and returns a function that withdraws it. A request is aborted once all its
   * reports are withdrawn.
   */
  add(connection: Connection, report: PendingReport): () => void {
    const batch = (this.#next ??= { reports: new Set(), abortController: new AbortController() });
    batch.reports.add(report);
    if (!this.#inFlight) {
      void Promise.resolve().then(() => this.#next === batch && this.#dispatch(connection));
    } else {
      batch.cancelTimer ??= connection.runtime.after(MAX_BATCH_DELAY_MS, () => {
        this.#dispatch(connection);
      });
    }

    return () => {
      batch.reports.delete(report);
      if (batch.reports.size > 0) return;
      batch.cancelTimer?.();
      batch.abortController.abort();
      if (this.#next === batch) this.#next = undefined;
    };
  }

  #dispatch(connection: Connection): void {
    const batch = this.#next;
    [this.#inFlight, this.#next] = [batch, undefined];
    if (!batch) return;
    batch.cancelTimer?.();
    void this.#send(connection, batch);
  }

  async #send(connection: Connection, batch: Batch): Promise<void> {
    const reports = [...batch.reports];
    const limits = { timeout: Infinity, signal: batch.abortController.signal };
    await sendReports(connection, reports, limits);
    if (reports.length > 1) {
      // Work that this response lets start does so in the next turn. Waiting one turn more puts all
      // the outcomes of quick work in one request, instead of sending the first of them alone.
      await connection.runtime.nextTurn();
      await connection.runtime.nextTurn();
    }
    if (this.#inFlight === batch) this.#dispatch(connection);
  }
}

const batcherFor = perEndpoint(() => new Batcher());

/** Tries once to send a report. Its timeout and signal apply to it alone, even in a batch. */
export async function sendReport<K extends ReportKind>(
  connection: Connection,
  kind: K,
  input: () => ReportInputs[K],
  { timeout, signal }: TryLimits,
): Promise<ReportResponses[K]> {
  signal?.throwIfAborted();
  const batcher = batcherFor(connection);
  let withdraw: (() => void) | undefined;
  const pendingResponse = new Promise<ReportResponses[ReportKind]>((resolve, reject) => {
    withdraw = batcher.add(connection, { kind, input, resolve, reject });
  });

  try {
    const response = await withTimeout(
      connection.runtime,
      timeout,
      unlessAborted(pendingResponse, signal),
    );
    if (response) return response as ReportResponses[K];
    throw unavailableError(connection.endpoint(), `no answer in ${Math.round(timeout)} ms`);
  } catch (error) {
    withdraw?.();
    throw error;
  }
}
