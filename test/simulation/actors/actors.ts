import type { History } from '../model/history.ts';
import type { Reality } from '../model/reality/reality.ts';
import { randomScenario } from '../scenario.ts';
import { Network } from '../world/network.ts';
import type { World } from '../world/world.ts';
import { AffectedWork } from './affected-work.ts';
import { FlagService } from './flag-service.ts';
import { Operator } from './operator.ts';
import { Receiver } from './receiver.ts';
import { Servers } from './servers.ts';
import { Watchdog } from './watchdog.ts';
import { Worker } from './worker.ts';

/** Creates the actors for one simulation, without starting them. */
export function createActors(world: World, history: History, reality: Reality) {
  const { focus, jobs, faultPhaseMs, endsWithTrial, target, ...names } = randomScenario(
    world.random,
  );
  const network = new Network(world);
  /** The schedulers do not start dead work. Failing work starts, and fails. */
  const [deadWork, failingWork] = [new AffectedWork(world), new AffectedWork(world)];
  const slowWork = new AffectedWork(world);
  const flags = target && new FlagService(world, target);
  const receivers = names.channels.map((name) => new Receiver(world, name));
  return {
    ...{ focus, jobs, faultPhaseMs, endsWithTrial },
    ...{ network, receivers, flags, deadWork, failingWork, slowWork },
    /** Only the faults use it, so a seed has the same faults whatever the product does. */
    faultRandom: world.random.fork(),
    servers: new Servers(world, network, names.servers),
    operator: new Operator(world, network, history, reality, jobs),
    watchdogs: names.watchdogs.map(
      (name) => new Watchdog(world, network, { name, clockSkew: 0 }, receivers, flags),
    ),
    workers: names.workers.map(
      (machine) =>
        new Worker(
          { world, network, history, reality, deadWork, failingWork, slowWork },
          machine,
          jobs,
        ),
    ),
  };
}

export type Actors = ReturnType<typeof createActors>;
