import { setImmediate } from 'node:timers';
import type { Dice } from './dice.ts';

const realImmediate = setImmediate;
/** Every promise that can settle has settled by the event loop's next turn. */
const quiet = () => new Promise((resolve) => realImmediate(resolve));

/** What outlives a process. */
export interface Machine {
  readonly name: string;
  /** How far its wall clock is from the true time. */
  skew: number;
}

export interface Timer {
  readonly at: number;
  readonly owner: Process;
  callback: (() => void) | undefined;
}

export class Process {
  alive = true;
  pausedUntil = 0;
  readonly bornAt: number;

  constructor(
    private readonly scheduler: Scheduler,
    readonly machine: Machine,
    readonly dice: Dice,
  ) {
    this.bornAt = scheduler.now;
  }

  wallClock = () => this.scheduler.now + this.machine.skew;

  monotonic = () => this.scheduler.now - this.bornAt;

  /** The only way into a process, so that all which follows is known to be its doing. */
  after(milliseconds: number, callback: () => void) {
    return this.scheduler.add({ at: this.scheduler.now + milliseconds, owner: this, callback });
  }

  run(main: () => Promise<unknown>) {
    this.after(0, () => void main());
  }

  sleep = (milliseconds: number) =>
    new Promise<void>((resolve) => this.after(milliseconds, resolve));

  pause(milliseconds: number) {
    this.pausedUntil = Math.max(this.pausedUntil, this.scheduler.now + milliseconds);
  }

  /** None of its timers fires again, so none of its code runs again. */
  kill() {
    this.alive = false;
  }
}

/**
 * Fires one timer at a time, and lets all that it set off finish before the next. Code takes no
 * time, and the clock jumps from each timer to the next.
 */
export class Scheduler {
  current: Process | undefined;
  /** While this is set, the current process waits for something real, and time waits with it. */
  held: Promise<unknown> | undefined;

  /** The latest first. Those of one instant fire in the order in which they were set. */
  private readonly timers: Timer[] = [];

  constructor(public now: number) {}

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

  async runUntil(isOver: () => boolean) {
    while (!isOver()) {
      const timer = this.timers.pop()!;
      const { at, owner, callback } = timer;
      if (!callback || !owner.alive) continue;
      if (owner.pausedUntil > at) {
        this.add(Object.assign(timer, { at: owner.pausedUntil }));
        continue;
      }
      [this.now, this.current] = [at, owner];
      callback();
      if (this.held) await this.held;
      this.held = undefined;
      await quiet();
    }
    this.current = undefined;
  }
}
