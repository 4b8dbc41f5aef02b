import type { Cast } from './actors/cast.ts';
import { endFaults, storm } from './faults.ts';
import type { Books } from './model/books.ts';
import type { World } from './world/world.ts';

/** Past midnight and the wait for roll-ups, but not so long that the ledger distrusts its clock. */
const NIGHT = 20 * 3_600_000;
const REPEATS = 20;

/** Leaves the ledger in a mess overnight, and has it pruned by servers that keep being killed. */
export async function age(world: World, cast: Cast, books: Books) {
  const { server, operator, workers, watchdogs } = cast;
  const { sleep } = operator.process;
  const { between, pick } = world.dice;

  world.calm = false;
  await storm(world, cast, books);
  endFaults(world, cast);
  for (const actor of [...workers, ...watchdogs]) actor.retire();
  // Until what is on its way has arrived, and any pause of the server is over.
  await sleep(20_000);

  const before = books.snapshot();
  server.retention = 1000;
  server.crash(NIGHT);
  await sleep(NIGHT);
  for (let kills = 0; kills < 3; kills++) {
    await sleep(between(1, 30));
    server.crashAtCommit(pick(['before', 'after'] as const), 1);
    await sleep(500);
  }
  world.emit('pruned', before, books.snapshot());

  const done = before.runs.filter(({ state }) => state === 'SUCCEEDED');
  for (let repeats = 0; repeats < REPEATS; repeats++) await operator.startAgain(pick(done));
}
