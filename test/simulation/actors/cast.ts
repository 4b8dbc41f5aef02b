import type { History } from '../model/history.ts';
import { anyScenario } from '../scenario.ts';
import { Network } from '../world/network.ts';
import type { World } from '../world/world.ts';
import { Receiver } from './channel.ts';
import { Operator } from './operator.ts';
import { Server } from './server.ts';
import { Watchdog } from './watchdog.ts';
import { Worker } from './worker.ts';

/** Everyone who takes part in one simulation. None has started yet. */
export function castOf(world: World, history: History, file: string) {
  const { jobs, stormLength, ...names } = anyScenario(world.dice);
  const network = new Network(world);
  const receivers = names.channels.map((name) => new Receiver(world, name));
  return {
    ...{ jobs, stormLength, network, receivers },
    server: new Server(world, network, file),
    operator: new Operator(world, network, history, jobs),
    watchdogs: names.watchdogs.map(
      (name) => new Watchdog(world, network, { name, skew: 0 }, receivers),
    ),
    workers: names.workers.map(
      (name) => new Worker(world, network, history, { name, skew: 0 }, jobs),
    ),
  };
}

export type Cast = ReturnType<typeof castOf>;
