import type { Cast } from './actors/cast.ts';
import { AILMENTS } from './actors/channel.ts';
import type { Watchdog } from './actors/watchdog.ts';
import type { Worker } from './actors/worker.ts';
import type { Books } from './model/books.ts';
import { FAIR } from './world/network.ts';
import type { World } from './world/world.ts';

/** All that can be made to happen. Each is given how long it is to last. */
function faultsOf(world: World, cast: Cast, books: Books): ((length: number) => void)[] {
  const { network, server, operator, workers, watchdogs } = cast;
  const { pick, between } = world.dice;
  const later = (delay: number, callback: () => void) => operator.process.after(delay, callback);

  const counted = (name: string, fault: (length: number) => unknown) => (length: number) => {
    const detail = fault(length);
    world.strike(name, `${typeof detail === 'string' ? detail : ''} (${length} ms)`);
  };

  function disturb(actor: Worker | Watchdog, how: 'kill' | 'pause', length: number) {
    actor.process![how](length);
    later(length, () => actor.start());
    world.emit('disturbed', actor.process!, length);
    return actor.machine.name;
  }

  function cutOff({ machine }: Worker | Watchdog, length: number) {
    network.cutOff(machine, length);
    return machine.name;
  }

  /** A step is followed by its correction, so each clock goes both ways. */
  function stepLedgerClock(by: number, length: number) {
    server.machine.skew += by;
    world.emit('ledgerClockStepped');
    later(length, () => (server.machine.skew -= world.calm ? 0 : by));
    return `by ${by} ms`;
  }

  function steer(order: 'rollBackCohort' | 'freezeCohort') {
    const { experiment, cohorts } = pick(
      cast.jobs.filter((job) => job.definition.experiment),
    ).definition;
    operator.steer(order, experiment!, pick(cohorts as string[]));
  }

  return [
    (length) => {
      const chance = () => pick([0, 0.05, 0.3]);
      network.weather = {
        drop: chance(),
        delay: chance(),
        duplicate: chance(),
        loseReply: chance(),
      };
      later(2 * length, () => (network.weather = FAIR));
    },
    counted('worker cut off', (length) => cutOff(pick(workers), length)),
    counted('watchdog cut off', (length) => cutOff(pick(watchdogs), length)),
    counted('ledger cut off', (length) => {
      network.cutOff(server.machine, length);
      world.emit('ledgerCutOff', length);
    }),

    counted('worker killed', (length) => disturb(pick(workers), 'kill', length)),
    counted('worker paused', (length) => disturb(pick(workers), 'pause', length)),
    counted('watchdog killed', (length) => disturb(pick(watchdogs), 'kill', length)),
    counted('watchdog paused', (length) => disturb(pick(watchdogs), 'pause', length)),
    counted('server killed', (length) => server.crash(length)),
    (length) => server.crashAtCommit(pick(['before', 'after'] as const), length),
    counted('server paused', (length) => server.process!.pause(length)),
    counted('disk full', (length) => (server.diskFullUntil = world.now + length)),

    counted('worker clock stepped', () => {
      const { machine } = pick(workers);
      machine.skew = pick([-1, 1]) * between(0, pick([200, 3000, 3_600_000]));
      return `${machine.name} to ${machine.skew} ms`;
    }),
    counted('watchdog clock stepped', () => (pick(watchdogs).machine.skew = between(-1e7, 1e7))),
    counted('ledger clock stepped back', (length) => stepLedgerClock(-between(1, 6000), length)),
    counted('ledger clock stepped on', (length) => stepLedgerClock(between(1, 6000), length)),

    (length) => pick(cast.receivers).ail(pick(AILMENTS), 2 * length),
    counted('job edited', () => operator.edit()),
    counted('job edited', () => operator.edit()),
    counted('job paused', () => operator.pause()),
    counted('cohort held by hand', () => steer(pick(['rollBackCohort', 'freezeCohort'] as const))),
    counted('cohorts resumed, runs resolved', () => operator.tidyUp(books.snapshot(), 0.7)),
    counted('ending without a start', () => operator.reportStray(books.snapshot())),
  ];
}

/** Each seed draws on some of the faults only, so that the rare ones also meet each other. */
export async function storm(world: World, cast: Cast, books: Books) {
  const { pick, between, chance } = world.dice;
  const share = pick([0.15, 0.3, 0.6]);
  const faults = faultsOf(world, cast, books).filter(() => chance(share));
  const longestLull = pick([400, 1200, 3000]);

  for (const end = world.now + cast.stormLength; world.now < end;) {
    await cast.operator.process.sleep(between(0, longestLull));
    if (faults.length > 0) pick(faults)(between(10, pick([500, 3000, 3000, 8000, 16_000])));
  }
}

export function endFaults(world: World, { network, server, workers, watchdogs }: Cast) {
  world.calm = true;
  world.trace(() => 'the faults stop');
  world.emit('calmed');
  network.heal();
  server.heal();
  for (const actor of [server, ...workers, ...watchdogs]) {
    actor.machine.skew = 0;
    actor.start();
  }
}
