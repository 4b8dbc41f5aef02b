import type { Actors } from '../actors/actors.ts';
import type { DatabaseReader } from '../model/database-reader.ts';
import type { History } from '../model/history.ts';
import type { World } from '../world/world.ts';
import { injectEarlyOutage } from './early-outage.ts';
import { generalFaults } from './general.ts';
import { serviceFaults, storageFaults } from './ledger.ts';
import { recoveryFaults } from './recovery.ts';
import { rolloutFaults } from './rollout.ts';
import { injectTargetFaults } from './target.ts';

/**
 * Injects random faults for the length of the fault phase. Each seed enables only some kinds of
 * fault (swarm testing), so that rare faults also occur together. Some seeds are calm, because an
 * incident that is already open would hide a miss that caused none.
 */
export async function injectFaults(
  world: World,
  actors: Actors,
  database: DatabaseReader,
  history: History,
) {
  const { focus, faultRandom: random } = actors;
  void injectTargetFaults(world, actors, random.fork());
  if (focus === 'long grace') return injectEarlyOutage(world, actors, random);

  const { pick, between, chance } = random;
  const isAimed = focus !== 'everything';
  const usual = pick(
    isAimed ? [0, 0, focus === 'recovery' ? 0.2 : 0, 0.1] : [0.05, 0.15, 0.3, 0.6],
  );
  const some = <Item>(items: Item[], probability: number) =>
    items.filter(() => chance(probability));
  const { lateReports, deadSchedulers, stopEverything, lateOutage } = rolloutFaults(
    world,
    actors,
    history,
    random,
  );
  const aimed = {
    everything: () => some([...lateReports, ...deadSchedulers], usual / 2),
    'late reports': () => [...lateReports, ...some(deadSchedulers, 0.03)],
    'dead work': () => [
      actors.servers.all.length > 1 && chance(0.4) ? lateOutage : pick(deadSchedulers),
      ...some([...lateReports, ...deadSchedulers], 0.04),
    ],
    recovery: () => [
      ...recoveryFaults(world, actors, database, random),
      ...some([...lateReports, ...deadSchedulers], 0.1),
    ],
    'small jobs': () => [stopEverything, ...some(deadSchedulers, 0.2)],
  };
  const faults = [
    ...some(generalFaults(world, actors, database, random), usual),
    ...some(storageFaults(world, actors, random), usual),
    ...some(serviceFaults(world, actors, random), isAimed ? 0.08 : usual),
    ...aimed[focus](),
  ];
  const maxGapMs = pick(isAimed ? [2000, focus === 'recovery' ? 3000 : 5000] : [400, 1200, 3000]);

  const end = world.now + actors.faultPhaseMs;
  await actors.operator.process.sleep(between(0, Math.min(maxGapMs, 3000)));
  while (world.now < end) {
    if (faults.length > 0) pick(faults)(between(10, pick([500, 3000, 3000, 8000, 16_000])));
    await actors.operator.process.sleep(Math.min(between(0, maxGapMs), end - world.now));
  }
}

export function stopFaults(world: World, { network, servers, workers, watchdogs }: Actors) {
  world.faultsStopped = true;
  world.trace(() => 'the faults stop');
  world.emit('faultsStopped');
  network.heal();
  servers.heal();
  for (const actor of [...servers.all, ...workers, ...watchdogs]) {
    actor.machine.clockSkew = 0;
    actor.start();
  }
}
