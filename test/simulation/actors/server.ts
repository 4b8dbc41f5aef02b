import type { Logger } from 'pino';
import { startLedger } from '../../../packages/server/src/ledger/start-ledger.ts';
import { startLoops } from '../../../packages/server/src/loops/index.ts';
import { databaseOption } from '../stand-ins/driver.ts';
import { createHandler } from '../stand-ins/http.ts';
import type { Endpoint, Network } from '../world/network.ts';
import type { Machine, Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';

const ROLES = ['ADMIN', 'WORKER', 'WATCHDOG'] as const;

export const connectionOptions = (role: (typeof ROLES)[number]) => ({
  url: 'http://ledger.invalid',
  key: `the-key-of-the-simulated-${role}`,
});

class DiskError extends Error {
  readonly code = 'SQLITE_FULL';
}

const isInjected = (error: unknown): boolean =>
  error instanceof DiskError || (error instanceof Error && isInjected(error.cause));

/** How long the load balancer goes on sending requests to a server that has died. */
const HEALTH_CHECK_MS = 700;

/** What the servers of one ledger have in common. */
interface Deployment {
  readonly all: readonly unknown[];
  readonly diskFullUntil: number;
  readonly retention: number | undefined;
}

/** The real ledger, loops and API, assembled as in `startServer` but without sockets. */
export class Server {
  private process: Process | undefined;
  /** Set while the server takes requests. */
  private serving: { readonly endpoint: Endpoint; stop(): Promise<void> } | undefined;
  private plannedCrash:
    { readonly when: 'before' | 'after'; readonly downtimeMs: number } | undefined;

  constructor(
    private readonly world: World,
    private readonly network: Network,
    private readonly deployment: Deployment,
    readonly machine: Machine,
  ) {}

  start() {
    if (this.process?.alive) return;
    this.cancelCrash();
    const process = (this.process = this.world.spawn(this.machine));
    process.run(() =>
      this.boot(process).catch((error: unknown) => {
        if (!isInjected(error)) throw error;
        this.crash(500);
      }),
    );
  }

  crash(downtimeMs: number) {
    const { process, serving, world } = this;
    if (!process?.alive) return;
    process.kill();
    this.serving = undefined;
    world.emit('serverStopped', this.machine, 'killed');
    const supervisor = world.spawn(this.machine);
    if (serving) supervisor.after(HEALTH_CHECK_MS, () => this.network.remove(serving.endpoint));
    supervisor.after(downtimeMs, () => this.start());
  }

  pause(milliseconds: number) {
    if (!this.process?.alive) return;
    this.process.pause(milliseconds);
    this.world.emit('serverPaused', this.machine, milliseconds);
  }

  /** Stops the server as SIGTERM does, and resolves once it takes requests again. */
  async restart(downtimeMs: number) {
    const { process, serving, world } = this;
    const { sleep } = world.spawn(this.machine);
    if (!process || !serving) return;
    process.run(async () => {
      this.serving = undefined;
      // A server that cannot write cannot say that it is leaving.
      const canWrite = this.deployment.diskFullUntil <= world.now;
      world.emit('serverStopped', this.machine, canWrite ? 'cleanly' : 'killed');
      await serving.stop();
      process.exit();
    });
    while (process.alive) await sleep(20);
    await sleep(downtimeMs);
    this.start();
    while (!this.serving) await sleep(20);
  }

  crashAtCommit(when: 'before' | 'after', downtimeMs: number) {
    this.plannedCrash = { when, downtimeMs };
  }

  cancelCrash() {
    this.plannedCrash = undefined;
  }

  private commit(process: Process, proceed: () => ReadonlySet<string>) {
    const { world, plannedCrash } = this;
    if (!process.alive) throw new DiskError('The process is dead.');
    if (this.deployment.diskFullUntil > world.now) throw new DiskError('The disk is full.');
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
    const { world, network, deployment } = this;
    const onError = (error: unknown) => {
      if (!isInjected(error))
        world.recordViolation('The server logs no error', String((error as Error).stack));
    };
    const ignore = () => undefined;
    const log = { info: ignore, warn: ignore, error: ({ err }: any) => onError(err) };

    const database = databaseOption({
      shared: deployment.all.length > 1,
      commit: (proceed) => this.commit(process, proceed),
    });
    const ledger = await startLedger({ database, onWarning: ignore });
    for (const role of ROLES)
      ledger.keys.addLocalKey(connectionOptions(role).key, { name: role, role, jobs: null });
    await ledger.availability.join(this.machine.name);
    const stopLoops = startLoops(ledger, log as unknown as Logger, deployment.retention);
    const endpoint = { process, handle: createHandler(ledger, onError) };
    network.add(endpoint);
    this.serving = {
      endpoint,
      async stop() {
        await stopLoops();
        network.remove(endpoint);
        ledger.availability.leave();
        // Lets the requests in progress finish.
        await process.sleep(5);
        await ledger.close().catch(onError);
      },
    };
    world.emit('serverStarted', this.machine);
  }
}
