import type { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { OUTAGE_THRESHOLD_MS } from '../../domain/outages/outage.ts';
import type { Ledger } from '../../ledger/ledger.ts';

/**
 * Node accepts one connection in each iteration of its event loop. A busy server can therefore
 * leave new workers in the operating system's accept queue, while it responds to a watchdog that is
 * already connected. So commits are delayed while that queue empties, and an outage is recorded if
 * it does not empty in time.
 */
export function monitorAcceptBacklog(server: EventEmitter, ledger: Ledger): void {
  let accepted = 0;
  let watching = false;

  async function watchUntilEmpty(): Promise<void> {
    watching = true;
    const since = performance.now();
    await setImmediate(); // Finish the iteration that accepted the first connection.
    for (let seen = -1; seen !== accepted;) {
      seen = accepted;
      if (performance.now() - since > OUTAGE_THRESHOLD_MS) {
        ledger.availability.onRefused('OVERLOADED', null);
      }
      await setImmediate();
    }
    watching = false;
  }

  server.on('connection', () => {
    accepted++;
    ledger.delayNextCommit();
    if (!watching) void watchUntilEmpty();
  });
}
