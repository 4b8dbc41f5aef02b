import type { Actors } from '../actors/actors.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import type { World } from '../world/world.ts';
import { counterFor, type Fault } from './fault.ts';

const MAX_CLOCK_STEP_MS = 6000;

/** Faults that keep the ledger, or one of its servers, from taking reports. */
export function serviceFaults(world: World, { network, servers }: Actors, { pick }: SeededRandom) {
  const counted = counterFor(world);
  const which = servers.all.length > 1 ? 'one of two servers' : 'server';
  return [
    counted('ledger partitioned', (durationMs) => {
      network.partition(network.balancer, durationMs);
      world.emit('ledgerPartitioned', durationMs);
    }),
    counted(`${which} killed`, (durationMs) => pick(servers.all).crash(durationMs)),
    counted(`${which} paused`, (durationMs) => pick(servers.all).pause(durationMs)),
    counted(
      servers.all.length > 1 ? 'servers restarted in turn' : 'server restarted',
      (downtimeMs) => {
        void servers.restartInTurn(downtimeMs);
      },
    ),
  ];
}

/** Faults of the ledger's commits, disk and clock. */
export function storageFaults(
  world: World,
  { servers, operator }: Actors,
  { pick, between }: SeededRandom,
): Fault[] {
  const counted = counterFor(world);

  /** Steps the clock and corrects it later, so the clock moves in both directions. */
  function stepClock(by: number, durationMs: number) {
    servers.stepClock(by);
    world.emit('ledgerClockStepped', by, durationMs);
    operator.process.after(durationMs, () => servers.stepClock(world.faultsStopped ? 0 : -by));
    return `by ${by} ms`;
  }

  return [
    (durationMs) => pick(servers.all).crashAtCommit(pick(['before', 'after'] as const), durationMs),
    counted('disk full', (durationMs) => {
      servers.diskFullUntil = world.now + durationMs;
      world.emit('diskFilled', durationMs);
    }),
    counted('ledger clock stepped back', (durationMs) =>
      stepClock(-between(1, MAX_CLOCK_STEP_MS), durationMs),
    ),
    counted('ledger clock stepped forward', (durationMs) =>
      stepClock(between(1, MAX_CLOCK_STEP_MS), durationMs),
    ),
  ];
}
