import type { Actors } from '../actors/actors.ts';
import { LONG_GRACE } from '../scenario.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import { EPOCH, type World } from '../world/world.ts';
import { serviceFaults } from './ledger.ts';

/**
 * Stops one treatment for its second window, and gives the ledger an outage early in that window's
 * long grace. Whether the outage shields the treatment depends on its length, and on the client.
 */
export async function injectEarlyOutage(world: World, actors: Actors, random: SeededRandom) {
  const { jobs, operator, deadWork } = actors;
  const { pick, between } = random;
  const sleepUntil = (at: number) => operator.process.sleep(Math.max(0, at - world.now));
  const window = EPOCH + 2 * LONG_GRACE.periodMs;
  const dead = jobs[0]!.definition.cohorts!.at(-1);

  operator.process.after(window - 1000 - world.now, () => {
    deadWork.add((_job, cohort) => cohort === dead, LONG_GRACE.periodMs);
    world.recordFault('one cohort dead', dead);
  });
  const durationMs = pick([300, 2600, 11_000]);
  await sleepUntil(window + between(3000, 3400) - durationMs);
  pick(serviceFaults(world, actors, random))(durationMs);
  await sleepUntil(window + 4000);
}
