import { type Route, watch } from '@runledger/watchdog';
import type { Network } from '../world/network.ts';
import type { Machine, Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';
import { FLAG_URL, type FlagService } from './flag-service.ts';
import type { Receiver } from './receiver.ts';
import { connectionOptions } from './server.ts';

/** The second channel also asks for the messages about each cohort, which no channel gets by default. */
const WITH_COHORTS: Route[] = [
  {},
  { types: ['cohort.rolled_back', 'cohort.frozen', 'cohort.resumed'] },
];

/** The real watchdog, on its own machine. */
export class Watchdog {
  process: Process | undefined;

  private isStopped = false;

  constructor(
    private readonly world: World,
    private readonly network: Network,
    readonly machine: Machine,
    private readonly receivers: readonly Receiver[],
    private readonly flags: FlagService | undefined,
  ) {}

  kill() {
    this.process!.kill();
  }

  pause(milliseconds: number) {
    this.process!.pause(milliseconds);
  }

  stop() {
    this.kill();
    this.isStopped = true;
  }

  start() {
    if (this.process?.alive || this.isStopped) return;
    const process = (this.process = this.world.spawn(this.machine));
    const trace = (_fields: object, message: string) => this.world.trace(() => message);
    const { flags } = this;
    const fetchLedger = this.network.fetchFrom(process);
    process.run(() =>
      watch({
        ...connectionOptions('WATCHDOG'),
        fetch: (url, init) =>
          typeof url === 'string' && url.startsWith(FLAG_URL)
            ? flags!.fetch(process, init!)
            : fetchLedger(url, init),
        targets: flags ? [flags.targetFor(process)] : [],
        log: { info: trace, warn: trace, error: trace },
        channels: this.receivers.map((receiver) => ({
          name: receiver.name,
          channel: receiver.channelFrom(process),
          ...(receiver.name === 'channel-1' && { routes: WITH_COHORTS }),
        })),
      }),
    );
  }
}
