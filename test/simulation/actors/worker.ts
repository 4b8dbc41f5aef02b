import type { Decision } from '../model/database-reader.ts';
import type { ReportCall } from '../model/events.ts';
import type { History } from '../model/history.ts';
import type { Reality } from '../model/reality/reality.ts';
import type { JobPlan } from '../scenario.ts';
import type { Network } from '../world/network.ts';
import type { Machine } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import type { AffectedWork } from './affected-work.ts';
import { runWithExec } from './exec-client.ts';
import { Host, type Program } from './host.ts';
import { runWithPings } from './ping-client.ts';
import { inlineCohorts, runWithSdk } from './sdk-client.ts';
import type { Task } from './task.ts';
import { kindsOf } from './worker-kinds.ts';

/** How long a process has between SIGTERM and SIGKILL. */
const STOP_TIMEOUT_MS = 4000;

interface Surroundings {
  readonly world: World;
  readonly network: Network;
  readonly history: History;
  readonly reality: Reality;
  readonly deadWork: AffectedWork;
  readonly failingWork: AffectedWork;
  readonly slowWork: AffectedWork;
}

/** The long-running process that schedules a machine's jobs, and runs those that use the SDK. */
interface Service extends Program {
  readonly release: string;
  readonly running: Set<Promise<unknown>>;
}

/** A machine that runs its share of the jobs by its own clock. */
export class Worker {
  /** The release that the next start of the service runs. */
  release = 'v1';

  private readonly host: Host;
  private service: Service | undefined;
  private pingKey = '';
  private isStopped = false;

  constructor(
    private readonly surroundings: Surroundings,
    readonly machine: Machine,
    private readonly jobs: readonly JobPlan[],
  ) {
    this.host = new Host(surroundings.world, surroundings.network, machine);
  }

  install(pingKey: string) {
    this.pingKey = pingKey;
    this.surroundings.world.on('changesCommitted', ({ decisions }) => {
      for (const decision of decisions) this.onDecision(decision);
    });
    this.start();
  }

  start() {
    if (this.service?.process.alive || this.isStopped) return;
    const service: Service = { ...this.host.spawn(), release: this.release, running: new Set() };
    this.service = service;
    const { process, sigterm, running } = service;
    // A service waits for its work, but not for the SDK. Some do not even wait for the work.
    sigterm.addEventListener('abort', () => {
      if (running.size === 0 || process.random.chance(0.2)) process.exit();
      else void Promise.allSettled(running).then(() => process.exit());
    });
    process.run(() => this.flushRegularly(service));
    for (const job of this.jobs) process.run(() => this.runOnSchedule(service, job));
  }

  kill() {
    for (const process of this.host.processes) process.kill();
  }

  pause(milliseconds: number) {
    for (const process of this.host.processes) process.pause(milliseconds);
  }

  stop() {
    this.kill();
    this.isStopped = true;
  }

  /** Stops every process as a service manager does, and starts the service again. */
  async restart(downtimeMs: number) {
    const { world } = this.surroundings;
    const { processes } = this.host;
    const { sleep } = world.spawn(this.machine);
    for (const process of processes) this.host.sendSigterm(process);
    const killAt = world.now + STOP_TIMEOUT_MS;
    while (world.now < killAt && processes.some(({ alive }) => alive)) await sleep(100);
    for (const process of processes) process.kill();
    await sleep(downtimeMs);
    this.start();
  }

  /** Calls the job once more for a window, as a person or a queue that redelivers would. */
  runAgain(job: string, cohort: string, window: number) {
    const { service } = this;
    const plan = this.jobs.find(({ name }) => name === job)!;
    service?.process.run(() => this.runTask(service, plan, new Date(window), cohort));
  }

  /** Stands in for a listener on `overdueRuns`, which calls `report` for the window that breached. */
  private onDecision({ runId, action }: Decision) {
    const [job, cohort, window] = runId.split('/');
    const plan = this.jobs.find(({ name }) => name === job)!;
    const { service } = this;
    if (action !== 'ROLLBACK' || !plan.listens || plan.machine !== this.machine.name) return;
    service?.process.after(service.process.random.pick([5, 5, 300, 3000]), () => {
      this.surroundings.world.count('calls by a listener');
      this.runAgain(job!, cohort!, Date.parse(window!));
    });
  }

  /** The SDK sends kept reports with its next call. A machine that may make none must flush them. */
  private async flushRegularly({ process, ledger }: Service) {
    const calls = (job: JobPlan) => job.machine === this.machine.name && job.client !== 'ping';
    if (this.jobs.some(calls)) return;
    for (;;) {
      if (this.host.files.size > 0) await ledger.flush().catch(() => undefined);
      await process.sleep(3000);
    }
  }

  private async runOnSchedule(service: Service, plan: JobPlan) {
    const { world, history } = this.surroundings;
    const { sleep, random, wallClock } = service.process;
    const role = plan.machine === this.machine.name ? 'leader' : plan.others;
    const isOwn = (_cohort: string, index: number) =>
      plan.others !== 'run their share' ||
      plan.machines[index % plan.machines.length] === this.machine.name;
    while (role !== 'nothing') {
      const { period, within } = history.currentVersion(plan.name);
      const every = period ?? within! - 1000;
      const wait = every - (wallClock() % every);
      const window = plan.namesWindow ? new Date(wallClock() + wait) : undefined;
      await sleep(wait + random.pick([0, 0, 10]));

      const cohorts =
        plan.deploy === 'cohorts'
          ? inlineCohorts(plan, service.release)
          : history.currentVersion(plan.name).cohorts;
      const run = (cohort?: string) => void this.runTask(service, plan, window, cohort);
      if (role === 'run it by mistake') {
        if (world.faultsStopped || random.chance(0.4)) continue;
        world.recordFault('job started twice', plan.name);
        void sleep(random.between(0, 2 * every)).then(() => run(random.pick(cohorts)));
      } else if (plan.client === 'reportCohorts') run();
      else for (const cohort of cohorts.filter(isOwn)) run(cohort);
    }
  }

  /** Runs the job for one cohort, or for all cohorts if none is given. */
  private async runTask(
    service: Service,
    plan: JobPlan,
    window: Date | undefined,
    cohort?: string,
  ) {
    const { world, network, reality, deadWork, failingWork, slowWork } = this.surroundings;
    const { name: job, client, guarded, retries } = plan;
    const isFollower = plan.machine !== this.machine.name && plan.others.startsWith('skip');
    const isSilent = !world.faultsStopped && !isFollower && cohort === plan.silentCohort;
    if (isSilent || deadWork.includes(job, cohort) || service.sigterm.aborted) return;

    const { process, ledger, sigterm } = client.startsWith('report') ? service : this.host.spawn();
    if (process !== service.process) await process.sleep(0);
    const { release: revision } = service;
    const statesRevision =
      plan.deploy !== 'nothing' && (revision === 'v2' || plan.definition.revision);
    const call: ReportCall = {
      ...{ process, job, client, guarded, retries, revision, calledAt: process.now },
      idempotent: plan.recovery === 'idempotent',
      statedRevision: statesRevision ? revision : null,
    };
    const task: Task = {
      ...{ world, reality, deadWork, failingWork, slowWork },
      ...{ plan, call, cohort, window, isFollower },
    };
    for (const kind of kindsOf(task)) world.workerKinds.add(kind);

    world.emit('callStarted', call);
    let result: Promise<unknown>;
    if (client === 'exec') result = runWithExec(task, ledger, sigterm);
    else if (client === 'ping') {
      sigterm.addEventListener('abort', () => process.kill());
      result = runWithPings(task, network.fetchFrom(process), this.pingKey);
    } else result = runWithSdk(task, ledger, service.running);

    const settled = await result.catch((error: unknown) => error);
    if (process.alive) world.emit('callReturned', call, settled);
    if (process !== service.process) process.exit();
  }
}
