import { EventEmitter } from 'node:events';
import type { SimulationEvents } from '../model/events.ts';
import { type Machine, Process, Scheduler } from './scheduler.ts';
import { SeededRandom } from './seeded-random.ts';

export const EPOCH = Date.parse('2026-06-01T12:00:00.000Z');

/** The simulated environment for one seed. It emits the events that the model observes. */
export class World extends EventEmitter<SimulationEvents> {
  readonly random: SeededRandom;
  readonly scheduler: Scheduler;
  /** How many times each fault was injected. */
  readonly faultCounts = new Map<string, number>();
  /** How many facts of each kind the model has judged. A check that judges none proves nothing. */
  readonly judgements = new Map<string, number>();
  /** How often each notable thing has happened, such as a rollback. */
  readonly totals = new Map<string, number>();
  /** The kinds of worker whose work has run. */
  readonly workerKinds = new Set<string>();
  /** While this is true, no faults are injected. */
  faultsStopped = false;
  /** The first invariant violation, which ends the simulation. */
  violation: string | undefined;

  constructor(
    seed: number,
    private readonly onTrace?: (line: string) => void,
  ) {
    super();
    this.setMaxListeners(0);
    this.random = new SeededRandom(seed).fork();
    this.scheduler = new Scheduler(EPOCH + this.random.between(0, 999), (text) =>
      this.trace(() => text),
    );
  }

  get now() {
    return this.scheduler.now;
  }

  spawn(machine: Machine) {
    return new Process(this.scheduler, machine, this.random.fork());
  }

  trace(line: () => string) {
    if (!this.onTrace) return;
    const time = new Date(this.now).toISOString().slice(11, -1);
    this.onTrace(`${time} ${this.scheduler.current?.machine.name}: ${line()}`);
  }

  recordFault(fault: string, detail = '') {
    this.faultCounts.set(fault, (this.faultCounts.get(fault) ?? 0) + 1);
    this.trace(() => `FAULT ${fault} ${detail}`);
  }

  count(name: string) {
    this.totals.set(name, (this.totals.get(name) ?? 0) + 1);
  }

  recordJudgement(kind: string) {
    this.judgements.set(kind, (this.judgements.get(kind) ?? 0) + 1);
  }

  recordViolation(invariant: string, evidence: string) {
    this.violation ??= `${invariant}: ${evidence}`;
    this.trace(() => `VIOLATION ${invariant}: ${evidence}`);
  }
}
