import type { Runtime } from '../runtime.ts';
import { Turns } from '../turns.ts';

/** A cohort is started ahead of its turn only if that should come within so many milliseconds. */
const HORIZON = 100;
const MOST_AHEAD = 500;
/** How much the newest duration counts in the mean. */
const WEIGHT = 0.1;

/**
 * Holds the work of many cohorts to `concurrency`. Work that is quicker than a request would spend
 * its time waiting for the ledger, a few reports at a time, so more calls than that may be open.
 */
export class Pace {
  readonly #runtime: Runtime;
  readonly #concurrency: number;
  readonly #turns: Turns;
  #finished = 0;
  #meanDuration: number | undefined;

  constructor(runtime: Runtime, concurrency: number) {
    this.#runtime = runtime;
    this.#concurrency = Math.floor(concurrency);
    this.#turns = new Turns(this.#concurrency);
  }

  /** A crash leaves each open call UNCERTAIN, so this grows only on evidence, and never for slow work. */
  get mostOpen(): number {
    const duration = this.#meanDuration ?? Infinity;
    const soon = duration < HORIZON ? (this.#concurrency * HORIZON) / duration : 0;
    return this.#concurrency + Math.floor(Math.min(soon, this.#finished, MOST_AHEAD));
  }

  inTurn<T>(task: () => T | PromiseLike<T>): Promise<T> {
    return this.#turns.take(async () => {
      const began = this.#runtime.monotonic();
      try {
        return await task();
      } finally {
        const duration = this.#runtime.monotonic() - began;
        this.#meanDuration = WEIGHT * duration + (1 - WEIGHT) * (this.#meanDuration ?? duration);
        this.#finished++;
      }
    });
  }
}
