import type { Actors } from '../actors/actors.ts';
import { TARGET_FAULTS } from '../actors/flag-service.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import type { World } from '../world/world.ts';
import { counterFor } from './fault.ts';

/** Long enough for a rollback to stay unconfirmed for a minute. Such seeds are slow, and so are few. */
const LONG_OUTAGE_MS = 76_000;

/** Injects faults of the flag service beside the others, until the faults stop. */
export async function injectTargetFaults(world: World, actors: Actors, random: SeededRandom) {
  const { flags, jobs, operator, focus } = actors;
  const { pick, between, chance } = random;
  if (!flags) return;
  const counted = counterFor(world);
  if (focus === 'recovery' && chance(0.15))
    counted('target down for over a minute', (durationMs) => flags.goDown(durationMs))(
      LONG_OUTAGE_MS,
    );

  const faults = [
    (durationMs: number) => flags.injectFault(pick(TARGET_FAULTS), durationMs),
    (durationMs: number) => flags.injectFault('is slow', durationMs),
    counted('flag changed by hand', () => flags.changeByHand(pick(jobs[0]!.definition.cohorts!))),
  ].filter(() => chance(0.6));
  while (faults.length > 0 && !world.faultsStopped) {
    pick(faults)(between(500, 6000));
    await operator.process.sleep(between(200, 5000));
  }
}
