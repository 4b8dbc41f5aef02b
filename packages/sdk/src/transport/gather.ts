import { unlessAborted, within } from '../wait.ts';
import type { Connection } from './connect.ts';
import { unavailable } from './explain-failure.ts';
import { perLine } from './per-line.ts';
import { sendReports, type Answers, type Inputs, type Kind, type Parcel } from './send-reports.ts';
import type { TryLimits } from './send.ts';

/** The request ahead may be on a dead connection, so nothing waits for it longer than this. */
const LONGEST_WAIT = 25;

interface Batch {
  /** Those whose callers still wait. */
  readonly parcels: Set<Parcel>;
  readonly leave: AbortController;
  cancelTimer?: () => void;
}

/** Sends a report at once if no other is on its way, and otherwise with all that come meanwhile. */
class Gatherer {
  #sent: Batch | undefined;
  #next: Batch | undefined;

  /** Returns the way to withdraw it. A request that nobody waits for is given up. */
  add(connection: Connection, parcel: Parcel): () => void {
    const batch = (this.#next ??= { parcels: new Set(), leave: new AbortController() });
    batch.parcels.add(parcel);
    if (!this.#sent) this.#dispatch(connection);
    else {
      batch.cancelTimer ??= connection.runtime.after(LONGEST_WAIT, () => {
        this.#dispatch(connection);
      });
    }

    return () => {
      batch.parcels.delete(parcel);
      if (batch.parcels.size > 0) return;
      batch.cancelTimer?.();
      batch.leave.abort();
      if (this.#next === batch) this.#next = undefined;
    };
  }

  #dispatch(connection: Connection): void {
    const batch = this.#next;
    [this.#sent, this.#next] = [batch, undefined];
    if (!batch) return;
    batch.cancelTimer?.();
    const limits = { timeout: Infinity, signal: batch.leave.signal };
    void sendReports(connection, [...batch.parcels], limits).then(() => {
      if (this.#sent === batch) this.#dispatch(connection);
    });
  }
}

const gathererOf = perLine(() => new Gatherer());

/** One try at a report, under its own limits, whatever others share its request. */
export async function sendReport<K extends Kind>(
  connection: Connection,
  kind: K,
  input: () => Inputs[K],
  { timeout, signal }: TryLimits,
): Promise<Answers[K]> {
  signal?.throwIfAborted();
  const gatherer = gathererOf(connection);
  let withdraw: (() => void) | undefined;
  const answered = new Promise<Answers[Kind]>((resolve, reject) => {
    withdraw = gatherer.add(connection, { kind, input, resolve, reject });
  });

  try {
    const answer = await within(connection.runtime, timeout, unlessAborted(answered, signal));
    if (answer) return answer as Answers[K];
    throw unavailable(connection.endpoint(), `no answer in ${Math.round(timeout)} ms`);
  } catch (error) {
    withdraw?.();
    throw error;
  }
}
