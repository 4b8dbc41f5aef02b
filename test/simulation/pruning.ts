import type { Actors } from './actors/actors.ts';
import { stopFaults, injectFaults } from './faults/inject.ts';
import type { DatabaseReader } from './model/database-reader.ts';
import type { History } from './model/history.ts';
import type { World } from './world/world.ts';

/** Long enough to pass midnight and the rollup delay, but not for the ledger to distrust its clock. */
const DOWNTIME_MS = 20 * 3_600_000;
const REPEATED_STARTS = 20;

/**
 * Injects more faults, and stops everything overnight before the ledger can recover. Then lets a
 * server prune while it is repeatedly killed, and tries to start finished work again.
 */
export async function testPruning(
  world: World,
  actors: Actors,
  database: DatabaseReader,
  history: History,
) {
  const { servers, operator, workers, watchdogs } = actors;
  const { sleep } = operator.process;
  const { between, pick } = world.random;

  world.faultsStopped = false;
  await injectFaults(world, actors, database, history);
  stopFaults(world, actors);
  for (const actor of [...workers, ...watchdogs]) actor.stop();
  // Waits for messages in transit to arrive, and for any pause of the server to end.
  await sleep(20_000);

  const before = database.snapshot();
  servers.retention = 1000;
  for (const server of servers.all) server.crash(DOWNTIME_MS);
  await sleep(DOWNTIME_MS);
  for (let kills = 0; kills < 3; kills++) {
    await sleep(between(1, 30));
    pick(servers.all).crashAtCommit(pick(['before', 'after'] as const), 1);
    await sleep(500);
  }
  world.emit('pruned', before, database.snapshot());

  const done = before.runs.filter(({ state }) => state === 'SUCCEEDED');
  for (let repeats = 0; repeats < REPEATED_STARTS; repeats++) await operator.startAgain(pick(done));
}
