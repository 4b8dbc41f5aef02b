import type { Execution, Outcome } from '../model/events.ts';
import { countsOf } from '../model/reality/counts.ts';
import { TENANT_DATA } from '../model/tenant-data.ts';
import { NEW_COHORT } from '../scenario.ts';
import type { Task } from './task.ts';

export const WORK_TIMEOUT_MS = 2500;

type WorkFault =
  'fails' | 'is slow' | 'hangs' | 'loses its connection' | 'has nothing to do' | 'falls short';

/** A ping cannot say that there was nothing to do, and no script can say that it is unsure. */
function possibleFaults({ call, plan }: Task, isFallback: boolean): WorkFault[] {
  const faults: WorkFault[] = ['fails', 'is slow', 'hangs'];
  if (call.client !== 'ping') faults.push('has nothing to do');
  if (call.client.startsWith('report')) faults.push('loses its connection');
  if (plan.definition.atLeast && !isFallback) faults.push('falls short', 'falls short');
  return faults;
}

function pickFault(task: Task, { job, cohort, isFallback }: Execution) {
  const { random } = task.call.process;
  const pickWith = (probability: number) =>
    random.chance(probability) ? random.pick(possibleFaults(task, isFallback)) : undefined;
  if (isFallback) return pickWith(task.plan.fallbackFlakiness!);
  const [upstream] = task.plan.definition.after ?? [];
  if (upstream && [task.failingWork, task.deadWork].some((each) => each.includes(upstream, cohort)))
    return 'fails';
  if (task.slowWork.includes(job, cohort)) return random.pick(['is slow', 'hangs'] as const);
  if (task.failingWork.includes(job, cohort)) return 'fails';
  // A new cohort's first window opened just before its worker defined it.
  const isFirst = cohort === NEW_COHORT && task.reality.executionsOf(job, cohort).length === 0;
  if (isFirst && random.chance(0.5)) return 'fails';
  return pickWith(task.plan.flakiness);
}

const tenantError = (code: string) =>
  Object.assign(new Error(`No row for ${TENANT_DATA}`), { code });

/** What the work throws if it ends in this way. */
export function errorFor({ call, outcome }: Execution) {
  if (outcome!.endsWith('unknowingly')) return tenantError('ECONNRESET');
  if (outcome !== 'failed') return undefined;
  return tenantError(call.process.random.pick(['E_QUERY', `No row for ${TENANT_DATA}`]));
}

/** One execution of a job's work or fallback. It records what really happens, before any client hears of it. */
export class Work {
  readonly execution: Execution;
  /** How long the work takes, unless it is stopped. */
  readonly durationMs: number;

  private readonly fault: WorkFault | undefined;

  /** @param given What the ledger told guarded work to do. */
  constructor(
    private readonly task: Task,
    given: {
      readonly cohort?: string | undefined;
      readonly window?: string | undefined;
      readonly fallback?: boolean;
    },
    private readonly signal?: AbortSignal,
  ) {
    const { world, reality, call, plan, isFollower } = task;
    const { random, now } = call.process;
    this.execution = {
      ...{ call, job: plan.name, serial: reality.executions.length, beganAt: now },
      cohort: task.cohort ?? given.cohort!,
      isFallback: given.fallback ?? false,
      window: call.guarded ? Date.parse(given.window!) : task.window?.getTime(),
    };

    this.fault = isFollower || world.faultsStopped ? undefined : pickFault(task, this.execution);
    if (this.fault === 'hangs')
      this.durationMs = random.between(WORK_TIMEOUT_MS, 3 * WORK_TIMEOUT_MS);
    else if (this.fault === 'is slow') this.durationMs = random.between(500, WORK_TIMEOUT_MS);
    else this.durationMs = isFollower || plan.blocks ? 0 : random.pick([20, 20, 300]);

    if (this.fault)
      world.recordFault(`${given.fallback ? 'fallback' : 'work'} ${this.fault}`, this.name);
    world.trace(() => `begins ${this.name}`);
    world.emit('workStarted', this.execution, signal);
  }

  /** Ends the work, which commits to the workers' data store unless something has gone wrong. */
  end(outcome = this.naturalOutcome()) {
    const { execution } = this;
    const { call, world } = this.task;
    Object.assign(execution, { outcome, endedAt: call.process.now });
    if (call.client !== 'ping') execution.counts = countsOf(execution);
    world.trace(() => `${this.name} ${outcome}`);
    world.emit('workEnded', execution);
    return outcome;
  }

  private get name() {
    const { serial, job, cohort, window, isFallback } = this.execution;
    return `#${serial} ${isFallback ? 'fallback ' : ''}${job}/${cohort}/${window ? new Date(window).toISOString() : '?'}`;
  }

  naturalOutcome(): Outcome {
    const { call, plan, isFollower } = this.task;
    const { random } = call.process;
    if (isFollower) return plan.others === 'skip' ? 'had nothing to do' : 'left it to the leader';
    if (this.fault === 'has nothing to do') return 'had nothing to do';
    // Some work ignores its abort signal.
    if (this.fault === 'fails' || (this.signal?.aborted && random.chance(0.5))) return 'failed';
    if (this.fault === 'loses its connection')
      return random.pick(['committed unknowingly', 'failed unknowingly']);
    return this.fault === 'falls short' ? 'fell short' : 'committed';
  }
}
