import type { Actors } from '../actors/actors.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import type { World } from '../world/world.ts';
import { counterFor, type Fault } from './fault.ts';

const MAX_CLOCK_STEP_MS = 6000;
/** Beyond ten seconds the ledger may correct its own time, which the model does not follow. */
const MAX_CLOCK_ERROR_MS = 9000;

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

  /** The sum of the steps that may still keep the clock behind the ledger's time. */
  let errorMs = 0;
  let isSetRight = false;
  world.once('faultsStopped', () => (isSetRight = true));

  /** Steps the clock and sets it right later, so the clock moves in both directions. */
  const stepClock =
    (name: string, sign: number): Fault =>
    (durationMs) => {
      const size = Math.min(between(1, MAX_CLOCK_STEP_MS), MAX_CLOCK_ERROR_MS - errorMs);
      if (size === 0) return;
      const by = sign * size;
      errorMs += size;
      servers.stepClock(by);
      world.emit('ledgerClockStepped', by, durationMs);
      world.recordFault(name, `by ${by} ms (${durationMs} ms)`);
      operator.process.after(durationMs, () => servers.stepClock(isSetRight ? 0 : -by));
      operator.process.after(durationMs + MAX_CLOCK_ERROR_MS, () => (errorMs -= size));
    };

  return [
    (durationMs) => pick(servers.all).crashAtCommit(pick(['before', 'after'] as const), durationMs),
    counted('disk full', (durationMs) => {
      servers.diskFullUntil = world.now + durationMs;
      world.emit('diskFilled', durationMs);
    }),
    stepClock('ledger clock stepped back', -1),
    stepClock('ledger clock stepped forward', 1),
  ];
}
