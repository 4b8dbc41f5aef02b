import type { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { OUTAGE_AFTER } from '../domain/outage.ts';

/**
 * Node accepts one connection in each turn of its event loop. A busy server can therefore leave new
 * workers in the system's queue, unseen, while it answers a watchdog that is already connected.
 * This tells when that queue has not once been empty for as long as an outage takes.
 */
export function watchWaitingConnections(server: EventEmitter, onLongWait: () => void): void {
  let accepted = 0;
  let watching = false;

  async function watchUntilEmpty(): Promise<void> {
    watching = true;
    const since = performance.now();
    await setImmediate(); // The end of the turn that accepted the first.
    for (let seen = -1; seen !== accepted;) {
      seen = accepted;
      if (performance.now() - since > OUTAGE_AFTER) onLongWait();
      await setImmediate();
    }
    watching = false;
  }

  server.on('connection', () => {
    accepted++;
    if (!watching) void watchUntilEmpty();
  });
}
