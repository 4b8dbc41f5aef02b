import type { Ledger, ReportOptions, RunHandle } from '@runledger/sdk';
import { openLedger } from '../../../packages/sdk/src/open-ledger.ts';
import { systemRuntime } from '../../../packages/sdk/src/runtime.ts';
import type { History } from '../model/history.ts';
import type { JobPlan } from '../scenario.ts';
import type { Network } from '../world/network.ts';
import type { Machine, Process } from '../world/scheduler.ts';
import { stateFolder } from '../world/state-folder.ts';
import { EPOCH, type World } from '../world/world.ts';
import { accessFor } from './server.ts';
import { TIMEOUT, work } from './work.ts';

/** A machine that runs its share of the jobs by its own clock, and reports through the real SDK. */
export class Worker {
  process: Process | undefined;

  private isRetired = false;
  private readonly files = new Map<string, string>();

  constructor(
    private readonly world: World,
    private readonly network: Network,
    private readonly history: History,
    readonly machine: Machine,
    private readonly jobs: readonly JobPlan[],
  ) {}

  retire() {
    this.process!.kill();
    this.isRetired = true;
  }

  start() {
    if (this.process?.alive || this.isRetired) return;
    const process = (this.process = this.world.spawn(this.machine));
    const disk = stateFolder(this.files, process);
    const ledger = openLedger(
      { ...accessFor('WORKER'), onWarning: (warning) => this.world.trace(() => warning) },
      {
        ...systemRuntime,
        fetch: this.network.fetchFrom(process),
        disk: () => disk,
        boot: () => ({ id: this.machine.name, uptime: this.world.now - EPOCH }),
        running: new Set(),
      },
    );
    // What an earlier process kept goes out with the next call, unless there will be none.
    if (this.jobs.every(({ machine }) => machine !== this.machine.name))
      process.run(() => this.keepFlushing(process, ledger));
    for (const job of this.jobs) process.run(() => this.keepRunning(process, ledger, job));
  }

  private async keepFlushing({ sleep }: Process, ledger: Ledger) {
    while (this.files.size > 0) {
      await ledger.flush().catch(() => undefined);
      await sleep(3000);
    }
  }

  private async keepRunning(process: Process, ledger: Ledger, job: JobPlan) {
    for (;;) {
      const { period, within } = this.history.current(job.name);
      const every = period ?? within! - 1000;
      const wait = every - (process.wallClock() % every);
      const window = job.namesWindow ? new Date(process.wallClock() + wait) : undefined;
      await process.sleep(wait);

      const { cohorts } = this.history.current(job.name);
      const isSpare = job.machine !== this.machine.name;
      if (isSpare && (this.world.calm || !process.dice.chance(job.duplication))) continue;
      if (isSpare) {
        this.world.strike('job started twice', job.name);
        void process
          .sleep(process.dice.between(0, 2 * every))
          .then(() => this.call(process, ledger, job, window, process.dice.pick(cohorts)));
      } else if (job.together) void this.call(process, ledger, job, window);
      else for (const cohort of cohorts) void this.call(process, ledger, job, window, cohort);
    }
  }

  /** Without a cohort, it is for all of them. */
  private async call(
    process: Process,
    ledger: Ledger,
    job: JobPlan,
    window: Date | undefined,
    cohort?: string,
  ) {
    const { world, history } = this;
    if (!world.calm && cohort === job.silent) return;

    const call = { process, job: job.name, guarded: job.guarded, calledAt: world.now };
    const options: ReportOptions = {
      ...{ job: job.name, window, timeout: TIMEOUT, retries: job.retries },
      idempotent: job.remedy === 'idempotent',
      verify:
        job.remedy === 'verify'
          ? ({ id }) => {
              world.emit('looked', id);
              return history.committed.has(id);
            }
          : undefined,
    };
    const doWork = (run: RunHandle) =>
      work(world, process, run, { call, ...job, job: job.name, idempotent: options.idempotent! });

    world.emit('called', call);
    const result = await (
      cohort === undefined
        ? ledger.reportCohorts(options, doWork)
        : ledger.report({ ...options, cohort, once: job.guarded }, doWork)
    ).catch((error: unknown) => error);
    world.emit('returned', call, result);
  }
}
