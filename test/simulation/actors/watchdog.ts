import { watch } from '@runledger/watchdog';
import type { Network } from '../world/network.ts';
import type { Machine, Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import type { Receiver } from './channel.ts';
import { accessFor } from './server.ts';

/** The real watchdog, on a machine of its own. */
export class Watchdog {
  process: Process | undefined;

  private isRetired = false;

  constructor(
    private readonly world: World,
    private readonly network: Network,
    readonly machine: Machine,
    private readonly receivers: readonly Receiver[],
  ) {}

  retire() {
    this.process!.kill();
    this.isRetired = true;
  }

  start() {
    if (this.process?.alive || this.isRetired) return;
    const process = (this.process = this.world.spawn(this.machine));
    const note = (_fields: object, message: string) => this.world.trace(() => message);
    process.run(() =>
      watch({
        ...accessFor('WATCHDOG'),
        fetch: this.network.fetchFrom(process),
        log: { info: note, warn: note, error: note },
        channels: this.receivers.map((receiver) => ({
          name: receiver.name,
          channel: receiver.channelFrom(process),
        })),
      }),
    );
  }
}
