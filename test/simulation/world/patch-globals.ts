// Points Node's timers, clocks, randomness and child processes at whichever simulated process is running, so that
// the product and its libraries run unchanged. Import it before anything else.
import childProcess from 'node:child_process';
import crypto from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import type { Scheduler, Timer } from './scheduler.ts';

let scheduler: Scheduler | undefined;

export const useScheduler = (next: Scheduler) => void (scheduler = next);

/** Runs synchronous code with the real clock and randomness, so that it cannot affect a replay. */
export function outsideSimulation<Result>(work: () => Result) {
  const active = scheduler;
  scheduler = undefined;
  try {
    return work();
  } finally {
    scheduler = active;
  }
}

/** Patches a function, and returns the original. Outside a simulation, calls go to the original. */
function replace(target: any, name: string, simulated: (...args: any[]) => unknown) {
  const real = target[name].bind(target);
  target[name] = (...args: unknown[]) => (scheduler?.current ? simulated : real)(...args);
  return real;
}

const currentProcess = () => scheduler!.current!;

class TimerHandle {
  constructor(public timer: Timer) {}
  ref = () => this;
  unref = () => this;
}

/** As in Node, no timeout is shorter than a millisecond. */
const startTimer = (milliseconds = 1, callback: () => void) =>
  currentProcess().after(Math.max(1, Math.ceil(milliseconds)), callback);

replace(globalThis, 'setTimeout', (callback, milliseconds, ...args) => {
  return new TimerHandle(startTimer(milliseconds, () => callback(...args)));
});

replace(globalThis, 'setInterval', (callback, milliseconds) => {
  const tick = () => {
    handle.timer = startTimer(milliseconds, tick);
    callback();
  };
  const handle = new TimerHandle(startTimer(milliseconds, tick));
  return handle;
});

replace(globalThis, 'setImmediate', (callback, ...args) => {
  return new TimerHandle(currentProcess().after(0, () => callback(...args)));
});

for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate']) {
  const real = replace(globalThis, name, (handle) => {
    if (handle instanceof TimerHandle) handle.timer.callback = undefined;
    else real(handle);
  });
}

replace(timers, 'setImmediate', (value) => new Promise((done) => setImmediate(done, value)));

replace(timers, 'setTimeout', (milliseconds, value, { signal } = {}) => {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = startTimer(milliseconds, () => {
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

// Node retains a signal from `AbortSignal.any` while it has listeners, which would keep a whole
// finished simulation in memory.
replace(AbortSignal, 'any', (signals: AbortSignal[]) => {
  const any = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) any.abort(signal.reason);
    signal.addEventListener('abort', () => any.abort(signal.reason));
  }
  return any.signal;
});

replace(Date, 'now', () => currentProcess().wallClock());
replace(performance, 'now', () => currentProcess().monotonic());
replace(Math, 'random', () => currentProcess().random.fraction());
replace(crypto, 'randomBytes', (count) => currentProcess().random.bytes(count));
replace(crypto, 'randomUUID', () => currentProcess().random.uuid());
replace(globalThis.crypto, 'randomUUID', () => currentProcess().random.uuid());
replace(childProcess, 'spawn', (program, args, options) =>
  currentProcess().spawn!(program, args, options),
);
const realRead = replace(
  fs,
  'readFileSync',
  (path, options) => currentProcess().tempFiles.get(path) ?? realRead(path, options),
);
const realUnlink = replace(
  fs,
  'unlinkSync',
  (path) => currentProcess().tempFiles.delete(path) || realUnlink(path),
);
replace(process.stderr, 'write', (text) => scheduler!.onStderr(String(text).trim()));
syncBuiltinESMExports();
