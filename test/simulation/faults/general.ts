import type { Actors } from '../actors/actors.ts';
import { CHANNEL_FAULTS } from '../actors/receiver.ts';
import type { Watchdog } from '../actors/watchdog.ts';
import type { Worker } from '../actors/worker.ts';
import type { DatabaseReader } from '../model/database-reader.ts';
import { NO_FAULTS } from '../world/network.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import type { World } from '../world/world.ts';
import { counterFor, type Fault } from './fault.ts';

/** Faults of the network, the workers, the watchdogs, the channels and the people. */
export function generalFaults(
  world: World,
  actors: Actors,
  database: DatabaseReader,
  { pick, between }: SeededRandom,
): Fault[] {
  const { network, operator, workers, watchdogs } = actors;
  const later = (delay: number, callback: () => void) => operator.process.after(delay, callback);
  const counted = counterFor(world);

  function killOrPause(actor: Worker | Watchdog, how: 'kill' | 'pause', durationMs: number) {
    actor[how](durationMs);
    later(durationMs, () => actor.start());
    world.emit('processKilledOrPaused', actor.machine, durationMs);
    return actor.machine.name;
  }

  function partition({ machine }: Worker | Watchdog, durationMs: number) {
    network.partition(machine, durationMs);
    return machine.name;
  }

  function holdCohort(command: 'rollBackCohort' | 'freezeCohort') {
    const { experiment, cohorts } = pick(
      actors.jobs.filter((job) => job.definition.experiment),
    ).definition;
    operator.sendCohortCommand(command, experiment!, pick(cohorts as string[]));
  }

  return [
    (durationMs) => {
      const chance = () => pick([0, 0.05, 0.3]);
      network.faultRates = {
        drop: chance(),
        delay: chance(),
        duplicate: chance(),
        loseReply: chance(),
      };
      later(2 * durationMs, () => (network.faultRates = NO_FAULTS));
    },
    counted('worker partitioned', (durationMs) => partition(pick(workers), durationMs)),
    counted('watchdog partitioned', (durationMs) => partition(pick(watchdogs), durationMs)),

    counted('worker killed', (durationMs) => killOrPause(pick(workers), 'kill', durationMs)),
    counted('worker paused', (durationMs) => killOrPause(pick(workers), 'pause', durationMs)),
    counted('worker terminated', (durationMs) => {
      const worker = pick(workers);
      void worker.restart(durationMs);
      return worker.machine.name;
    }),
    counted('watchdog killed', (durationMs) => killOrPause(pick(watchdogs), 'kill', durationMs)),
    counted('watchdog paused', (durationMs) => killOrPause(pick(watchdogs), 'pause', durationMs)),

    counted('worker clock stepped', () => {
      const { machine } = pick(workers);
      machine.clockSkew =
        pick([-1, 1]) * pick([between(0, 200), between(0, 3000), between(600_000, 3_600_000)]);
      return `${machine.name} to ${machine.clockSkew} ms`;
    }),
    counted(
      'watchdog clock stepped',
      () => (pick(watchdogs).machine.clockSkew = between(-1e7, 1e7)),
    ),

    (durationMs) => pick(actors.receivers).injectFault(pick(CHANNEL_FAULTS), 2 * durationMs),
    counted('job edited', () => operator.editJob()),
    counted('job edited', () => operator.editJob()),
    counted('job paused', () => operator.pauseJob()),
    counted('cohort held by hand', () =>
      holdCohort(pick(['rollBackCohort', 'freezeCohort'] as const)),
    ),
    counted('cohorts resumed, runs resolved', () => {
      operator.resumeAtRandom(0.7);
      operator.resolveRuns(database.snapshot(), 0.7);
    }),
    counted('many cohorts resumed or put on trial', () => {
      const { experiment } = pick(
        actors.jobs.filter((job) => job.definition.experiment),
      ).definition;
      void operator.resumeMany(experiment!, database.incidents(), pick([true, true, false]));
    }),
    counted('outcome without a start', () => operator.reportEndWithoutStart(database.snapshot())),
  ];
}
