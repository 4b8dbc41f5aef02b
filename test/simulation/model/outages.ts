import type { Stretch } from './history.ts';
import type { Model } from './model.ts';

const LONGEST_SILENCE = 2000;
/** A watchdog may take this long to notice a break, and its word may be held up as long again. */
const SURELY_NOTICED = 3000;

/** The outages that the ledger is bound to know of, by its own clock. */
export function trackOutages({ world, history }: Model) {
  const ofServer: Stretch[] = [];
  let cutOff: Stretch[] = [];
  let lastCommit: number | undefined;
  let restarted = false;
  let unwatchedUntil = 0;

  world.on('serverStarted', () => (restarted = true));

  world.prependListener('committed', (wallClock) => {
    if (lastCommit !== undefined && (restarted || wallClock - lastCommit > LONGEST_SILENCE))
      ofServer.push({ startedAt: lastCommit, endedAt: Math.max(wallClock, lastCommit) });
    if (history.now - wallClock > LONGEST_SILENCE)
      ofServer.push({ startedAt: history.now, endedAt: history.now });
    [lastCommit, restarted] = [Math.max(history.now, wallClock), false];
  });

  // Only a watchdog that lived through a break can tell of it.
  world.on('ledgerCutOff', (length) => {
    if (length > SURELY_NOTICED && world.now > unwatchedUntil)
      cutOff.push({ startedAt: world.now + SURELY_NOTICED, endedAt: world.now + length });
  });
  world.on('disturbed', ({ machine }, length) => {
    if (!machine.name.startsWith('watchdog')) return;
    [cutOff, unwatchedUntil] = [[], Math.max(unwatchedUntil, world.now + length)];
  });
  world.on('ledgerClockStepped', () => ([cutOff, unwatchedUntil] = [[], Infinity]));
  world.on('calmed', () => (cutOff = cutOff.filter(({ endedAt }) => endedAt <= world.now)));

  return { ofServer, all: () => [...ofServer, ...cutOff] };
}
