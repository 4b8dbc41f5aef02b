import { EventEmitter } from 'node:events';
import type { Happenings } from '../model/happenings.ts';
import { Dice } from './dice.ts';
import { type Machine, Process, Scheduler } from './scheduler.ts';

export const EPOCH = Date.parse('2026-06-01T12:00:00.000Z');

/** All that one seed decides. It emits what really happens, for the model to hold the ledger to. */
export class World extends EventEmitter<Happenings> {
  readonly dice: Dice;
  readonly scheduler: Scheduler;
  /** How often each fault struck. */
  readonly faults = new Map<string, number>();
  /** Once this is set, nothing more goes wrong. */
  calm = false;
  /** The first thing found wrong, which ends the simulation. */
  violation: string | undefined;

  constructor(
    seed: number,
    private readonly onTrace?: (line: string) => void,
  ) {
    super();
    this.dice = new Dice(seed).fork();
    this.scheduler = new Scheduler(EPOCH + this.dice.between(0, 999));
  }

  get now() {
    return this.scheduler.now;
  }

  spawn(machine: Machine) {
    return new Process(this.scheduler, machine, this.dice.fork());
  }

  trace(line: () => string) {
    if (!this.onTrace) return;
    const time = new Date(this.now).toISOString().slice(11, -1);
    this.onTrace(`${time} ${this.scheduler.current?.machine.name}: ${line()}`);
  }

  strike(fault: string, detail = '') {
    this.faults.set(fault, (this.faults.get(fault) ?? 0) + 1);
    this.trace(() => `FAULT ${fault} ${detail}`);
  }

  violate(check: string, evidence: string) {
    this.violation ??= `${check}: ${evidence}`;
    this.trace(() => `VIOLATION ${check}: ${evidence}`);
  }
}
