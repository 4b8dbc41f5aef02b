import type { SpawnOptions } from 'node:child_process';
import { setImmediate } from 'node:timers';
import type { SeededRandom } from './seeded-random.ts';

const realImmediate = setImmediate;
const TIMERS_PER_ITERATION = 200;
/** No seed needs a tenth of this, so one that gets there is in an endless loop. */
const MAX_TIMERS = 2_000_000;

/** A simulated host. Its state survives the restart of a process. */
export interface Machine {
  readonly name: string;
  /** How far its wall clock is from the true time. */
  clockSkew: number;
}

export interface Timer {
  readonly at: number;
  readonly owner: Process;
  callback: (() => void) | undefined;
}

export class Process {
  pausedUntil = 0;
  readonly startedAt: number;
  /** Whether it has received SIGTERM. */
  isStopping = false;
  /** How it ended. Only an exit gives its code a last chance to run. */
  end: { readonly at: number; readonly cause: 'exit' | 'kill' } | undefined;
  /** Stands in for `child_process.spawn` in this process. */
  spawn: ((program: string, args: string[], options: SpawnOptions) => unknown) | undefined;

  /** The files that its children have written for it. */
  readonly tempFiles = new Map<string, string>();

  private blockedUntil = 0;
  private readonly exitListeners = new Set<() => void>();

  constructor(
    private readonly scheduler: Scheduler,
    readonly machine: Machine,
    readonly random: SeededRandom,
  ) {
    this.startedAt = scheduler.now;
  }

  get alive() {
    return this.end === undefined;
  }

  /** The true time. After `block`, it is ahead of the scheduler for the rest of the turn. */
  get now() {
    return Math.max(this.scheduler.now, this.blockedUntil);
  }

  wallClock = () => this.now + this.machine.clockSkew;

  monotonic = () => this.now - this.startedAt;

  /** All of a process's code is entered through here, so the scheduler knows which one is running. */
  after(milliseconds: number, callback: () => void) {
    return this.scheduler.add({ at: this.now + milliseconds, owner: this, callback });
  }

  run(main: () => Promise<unknown>) {
    this.after(0, () => void main());
  }

  sleep = (milliseconds: number) =>
    new Promise<void>((resolve) => this.after(milliseconds, resolve));

  pause(milliseconds: number) {
    this.pausedUntil = Math.max(this.pausedUntil, this.scheduler.now + milliseconds);
  }

  /** Keeps the event loop busy, as synchronous work does. */
  block(milliseconds: number) {
    this.blockedUntil = this.now + milliseconds;
    this.pausedUntil = Math.max(this.pausedUntil, this.blockedUntil);
  }

  onExit = (listener: () => void) => {
    this.exitListeners.add(listener);
    return () => void this.exitListeners.delete(listener);
  };

  /** Like `process.exit()`. Promise callbacks of this turn still run, but can have no effect. */
  exit() {
    if (this.alive) for (const listener of [...this.exitListeners]) listener();
    this.end ??= { at: this.now, cause: 'exit' };
  }

  /** None of its timers fires again, so none of its code runs again. */
  kill() {
    this.end ??= { at: this.now, cause: 'kill' };
  }
}

/**
 * The virtual clock. It fires one timer at a time, and lets the resulting microtasks finish before
 * the next. Code takes no simulated time unless it blocks, and the clock jumps from each timer to the next.
 */
export class Scheduler {
  current: Process | undefined;

  /** Sorted with the latest first. Timers for the same instant fire in the order they were set. */
  private readonly timers: Timer[] = [];

  constructor(
    public now: number,
    /** Receives what a simulated process writes to its standard error. */
    readonly onStderr: (text: string) => void,
  ) {}

  add(timer: Timer) {
    let [low, high] = [0, this.timers.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.timers[middle]!.at > timer.at) low = middle + 1;
      else high = middle;
    }
    this.timers.splice(low, 0, timer);
    return timer;
  }

  /**
   * Node settles every promise that it can between two immediates. So each timer gets an immediate
   * of its own, and many share one iteration of the real event loop.
   */
  runUntil(isOver: () => boolean) {
    return new Promise<void>((resolve, reject) => {
      let [queued, fired, hasEnded] = [0, 0, false];
      const step = () => {
        queued--;
        if (hasEnded) return;
        try {
          if (++fired > MAX_TIMERS) throw new Error('The simulation does not end.');
          hasEnded = isOver();
          if (hasEnded) resolve();
          else this.fireNextTimer();
        } catch (error) {
          hasEnded = true;
          reject(error instanceof Error ? error : new Error(String(error)));
        }
        if (hasEnded) this.current = undefined;
        else if (queued === 0) queueSteps();
      };
      const queueSteps = () => {
        for (; queued < TIMERS_PER_ITERATION; queued++) realImmediate(step);
      };
      queueSteps();
    });
  }

  private fireNextTimer() {
    for (;;) {
      const timer = this.timers.pop()!;
      const { at, owner, callback } = timer;
      if (!callback || !owner.alive) continue;
      if (owner.pausedUntil > at) {
        this.add(Object.assign(timer, { at: owner.pausedUntil }));
        continue;
      }
      [this.now, this.current] = [at, owner];
      callback();
      return;
    }
  }
}
