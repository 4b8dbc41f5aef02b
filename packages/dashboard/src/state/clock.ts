import { useSyncExternalStore } from 'react';
import { createStore } from './store.ts';

const clock = createStore(0);
let offset: number | undefined;

function tick(): void {
  if (offset !== undefined) clock.set(offset + performance.now());
}
setInterval(tick, 1000);

/** The browser's own date is never read: it only measures the time since the ledger's. */
export function setClock(now: string): void {
  offset = Date.parse(now) - performance.now();
  tick();
}

/** The ledger's clock, rounded down to a step so that the caller renders only that often. */
export const useNow = (step = 1): number =>
  useSyncExternalStore(clock.subscribe, () => Math.floor(clock.get() / step) * step);

export const useClockIsSet = (): boolean =>
  useSyncExternalStore(clock.subscribe, () => clock.get() > 0);

export const ledgerNow = clock.get;
