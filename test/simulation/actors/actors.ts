import type { History } from '../model/history.ts';
import type { Reality } from '../model/reality/reality.ts';
import { randomScenario } from '../scenario.ts';
import { Network } from '../world/network.ts';
import type { World } from '../world/world.ts';
import { Operator } from './operator.ts';
import { Receiver } from './receiver.ts';
import { Server } from './server.ts';
import { Watchdog } from './watchdog.ts';
import { Worker } from './worker.ts';

/** Creates the actors for one simulation, without starting them. */
export function createActors(world: World, history: History, reality: Reality) {
  const { jobs, faultPhaseMs, ...names } = randomScenario(world.random);
  const network = new Network(world);
  const receivers = names.channels.map((name) => new Receiver(world, name));
  return {
    ...{ jobs, faultPhaseMs, network, receivers },
    server: new Server(world, network),
    operator: new Operator(world, network, history, reality, jobs),
    watchdogs: names.watchdogs.map(
      (name) => new Watchdog(world, network, { name, clockSkew: 0 }, receivers),
    ),
    workers: names.workers.map(
      (machine) => new Worker({ world, network, history, reality }, machine, jobs),
    ),
  };
}

export type Actors = ReturnType<typeof createActors>;
