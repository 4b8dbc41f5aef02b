import type { Network } from '../world/network.ts';
import type { World } from '../world/world.ts';
import { Server } from './server.ts';

/** The ledger: one server, or two on one database. Two share the database's clock and disk. */
export class Servers {
  readonly all: readonly Server[];
  diskFullUntil = 0;
  /** The retention period in milliseconds. If undefined, the product's default applies. */
  retention: number | undefined;

  private isRestarting = false;

  constructor(
    private readonly world: World,
    network: Network,
    names: readonly string[],
  ) {
    this.all = names.map((name) => new Server(world, network, this, { name, clockSkew: 0 }));
  }

  start() {
    for (const server of this.all) server.start();
  }

  stepClock(by: number) {
    for (const { machine } of this.all) machine.clockSkew += by;
  }

  /** Stops each server cleanly and starts it again, and only then goes on to the next. */
  async restartInTurn(downtimeMs: number) {
    if (this.isRestarting) return;
    this.isRestarting = true;
    for (const server of this.all) if (!this.world.faultsStopped) await server.restart(downtimeMs);
    this.isRestarting = false;
  }

  heal() {
    this.diskFullUntil = 0;
    for (const server of this.all) server.cancelCrash();
  }
}
