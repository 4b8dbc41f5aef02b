import type { Logger } from 'pino';
import { startLedger } from '../../../packages/server/src/ledger/start-ledger.ts';
import { startLoops } from '../../../packages/server/src/loops/index.ts';
import { databaseOption } from '../stand-ins/driver.ts';
import { createHandler } from '../stand-ins/http.ts';
import type { Network } from '../world/network.ts';
import type { Machine, Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';

const ROLES = ['ADMIN', 'WORKER', 'WATCHDOG'] as const;

export const connectionOptions = (role: (typeof ROLES)[number]) => ({
  url: 'http://ledger.invalid',
  key: `the-key-of-the-simulated-${role}`,
});

class DiskError extends Error {}

/** The real ledger, loops and API, assembled as in `startServer` but without sockets. */
export class Server {
  readonly machine: Machine = { name: 'server', clockSkew: 0 };
  process: Process | undefined;
  diskFullUntil = 0;
  /** The retention period in milliseconds. If undefined, the product's default applies. */
  retention: number | undefined;

  private plannedCrash:
    { readonly when: 'before' | 'after'; readonly downtimeMs: number } | undefined;

  constructor(
    private readonly world: World,
    private readonly network: Network,
  ) {}

  start() {
    if (this.process?.alive) return;
    const process = (this.process = this.world.spawn(this.machine));
    process.run(() => {
      // A server that cannot write fails to start, which is the same as staying down for longer.
      this.heal();
      return this.boot(process);
    });
  }

  crash(downtimeMs: number) {
    if (!this.process?.alive) return;
    this.process.kill();
    this.world.spawn(this.machine).after(downtimeMs, () => this.start());
  }

  crashAtCommit(when: 'before' | 'after', downtimeMs: number) {
    this.plannedCrash = { when, downtimeMs };
  }

  heal() {
    this.plannedCrash = undefined;
    this.diskFullUntil = 0;
  }

  private commit(process: Process, proceed: () => ReadonlySet<string>) {
    const { world } = this;
    const isServing = this.network.endpoint?.process === process;
    const plannedCrash = isServing ? this.plannedCrash : undefined;
    if (isServing && this.diskFullUntil > world.now)
      throw new DiskError('database or disk is full');
    if (plannedCrash?.when !== 'before') world.emit('committed', process.wallClock(), proceed());
    if (!plannedCrash) return;
    world.recordFault(
      `server killed ${plannedCrash.when} a commit`,
      `for ${plannedCrash.downtimeMs} ms`,
    );
    this.crash(plannedCrash.downtimeMs);
    throw new DiskError('The process is dead.');
  }

  private async boot(process: Process) {
    const { world } = this;
    const onError = (error: unknown) => {
      const expected = !process.alive || this.diskFullUntil > world.now;
      if (!expected)
        world.recordViolation('The server logs no error', String((error as Error).stack));
    };
    const ignore = () => undefined;
    const log = { info: ignore, warn: ignore, error: ({ err }: any) => onError(err) };

    world.emit('serverStarted');
    const database = databaseOption({
      shared: false,
      commit: (proceed) => this.commit(process, proceed),
    });
    const ledger = await startLedger({ database, onWarning: ignore });
    for (const role of ROLES)
      ledger.keys.addLocalKey(connectionOptions(role).key, { name: role, role, jobs: null });
    await ledger.availability.join(this.machine.name);
    startLoops(ledger, log as unknown as Logger, this.retention);
    this.network.endpoint = { process, handle: createHandler(ledger, onError) };
  }
}
