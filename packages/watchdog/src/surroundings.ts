import { setTimeout } from 'node:timers/promises';

/** A pino logger fits, and so does `console`. */
export type Log = Record<'info' | 'warn' | 'error', (fields: object, message: string) => void>;

/** The watchdog measures only lengths of time. Every instant comes from the ledger. */
export interface Clock {
  /** Milliseconds that only go forward. */
  monotonic(): number;
  /** Resolves early, and never rejects, if the signal aborts. */
  sleep(milliseconds: number, signal: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  monotonic: () => performance.now(),
  sleep: (milliseconds, signal) =>
    setTimeout(Math.max(0, milliseconds), undefined, { signal }).catch(() => undefined),
};
