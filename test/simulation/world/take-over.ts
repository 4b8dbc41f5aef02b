// Points Node's timers, clocks and randomness at whichever simulated process is running, so that
// the product and its libraries run unchanged. Import it before anything else.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import type { Scheduler, Timer } from './scheduler.ts';

let scheduler: Scheduler | undefined;

export const takeOver = (next: Scheduler) => void (scheduler = next);

/** Between simulations, the real one answers. */
function replace(holder: any, name: string, simulated: (...args: any[]) => unknown) {
  const real = holder[name].bind(holder);
  holder[name] = (...args: unknown[]) => (scheduler?.current ? simulated : real)(...args);
  return real;
}

const current = () => scheduler!.current!;

class Handle {
  constructor(public timer: Timer) {}
  ref = () => this;
  unref = () => this;
}

/** As in Node, no timeout is shorter than a millisecond. */
const timeout = (milliseconds = 1, callback: () => void) =>
  current().after(Math.max(1, Math.ceil(milliseconds)), callback);

replace(globalThis, 'setTimeout', (callback, milliseconds, ...args) => {
  return new Handle(timeout(milliseconds, () => callback(...args)));
});

replace(globalThis, 'setInterval', (callback, milliseconds) => {
  const tick = () => {
    handle.timer = timeout(milliseconds, tick);
    callback();
  };
  const handle = new Handle(timeout(milliseconds, tick));
  return handle;
});

const realImmediate = replace(globalThis, 'setImmediate', (callback, ...args) =>
  scheduler!.held
    ? realImmediate(callback, ...args)
    : new Handle(current().after(0, () => callback(...args))),
);

for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
  const real = replace(globalThis, name, (handle) => {
    if (handle instanceof Handle) handle.timer.callback = undefined;
    else real(handle);
  });
}

replace(timers, 'setImmediate', (value) => new Promise((done) => setImmediate(done, value)));

replace(timers, 'setTimeout', (milliseconds, value, { signal } = {}) => {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = timeout(milliseconds, () => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    const abort = () => {
      timer.callback = undefined;
      reject(signal.reason as Error);
    };
    signal?.addEventListener('abort', abort);
  });
});

// Node keeps such a signal for as long as it has listeners, and with it a whole finished simulation.
replace(AbortSignal, 'any', (signals: AbortSignal[]) => {
  const any = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) any.abort(signal.reason);
    signal.addEventListener('abort', () => any.abort(signal.reason));
  }
  return any.signal;
});

replace(Date, 'now', () => current().wallClock());
replace(performance, 'now', () => current().monotonic());
replace(Math, 'random', () => current().dice.fraction());
replace(crypto, 'randomBytes', (count) => current().dice.bytes(count));
replace(crypto, 'randomUUID', () => current().dice.uuid());
replace(globalThis.crypto, 'randomUUID', () => current().dice.uuid());
syncBuiltinESMExports();
