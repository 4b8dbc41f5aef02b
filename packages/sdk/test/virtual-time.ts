import { setImmediate } from 'node:timers/promises';

export const EPOCH = Date.parse('2026-06-01T02:00:00.000Z');

/** A clock that jumps to its next timer whenever nothing else can happen. */
export class VirtualTime {
  elapsed = 0;
  /** How wrong the wall clock is. */
  skew = 0;
  /** Requests on their way. Time stands still for them. */
  readonly busy = new Set<string>();
  readonly timers = new Set<{ at: number; callback: () => void }>();

  after = (milliseconds: number, callback: () => void) => {
    const timer = { at: this.elapsed + Math.max(0, milliseconds), callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  };

  pass = (milliseconds: number) =>
    new Promise<void>((resolve) => this.after(milliseconds, resolve));

  /** Lets time run until the promise settles. */
  until = async <T>(promise: Promise<T>) => {
    const state = { settled: false };
    const settle = () => (state.settled = true);
    promise.then(settle, settle);

    for (let quiet = 0; !state.settled;) {
      await setImmediate();
      quiet = this.busy.size > 0 ? 0 : quiet + 1;
      if (quiet < 5) continue;
      quiet = 0;
      const [next] = [...this.timers].sort((a, b) => a.at - b.at);
      if (!next || next.at === Infinity) throw new Error('Nothing is left that could happen.');
      this.timers.delete(next);
      this.elapsed = next.at;
      next.callback();
    }
    return promise;
  };
}
