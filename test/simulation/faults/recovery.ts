import type { Actors } from '../actors/actors.ts';
import type { AffectedWork } from '../actors/affected-work.ts';
import { CHANNEL_FAULTS } from '../actors/receiver.ts';
import type { DatabaseReader } from '../model/database-reader.ts';
import type { Execution } from '../model/events.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import type { World } from '../world/world.ts';
import { counterFor, type Fault } from './fault.ts';

/** Faults that roll one treatment back, and that disturb its fallback and its trials. */
export function recoveryFaults(
  world: World,
  { jobs, operator, workers, receivers, deadWork, failingWork, slowWork }: Actors,
  database: DatabaseReader,
  { pick, between, chance }: SeededRandom,
): Fault[] {
  const counted = counterFor(world);
  const { experiment, cohorts } = jobs[0]!.definition;
  const treatment = cohorts![1]!;
  const later = (delay: number, callback: () => unknown) =>
    operator.process.after(delay, () => world.faultsStopped || callback());

  const affect = (name: string, work: AffectedWork) =>
    counted(name, (durationMs) => {
      const { name: job } = pick(jobs);
      work.add((each, cohort) => each === job && cohort === treatment, 2000 + (durationMs % 3000));
      return job;
    });
  const breakTreatment = [
    affect('treatment fails', failingWork),
    affect('one cohort dead', deadWork),
  ];
  const rollBack = counted('cohort held by hand', () =>
    operator.sendCohortCommand('rollBackCohort', experiment!, treatment),
  );
  const resume = (trial: boolean) =>
    counted(trial ? 'trial requested' : 'resume requested', () => {
      void operator.resumeMany(experiment!, database.incidents(), trial);
    });

  /** Waits for the treatment's work or fallback to begin, and injects a fault while it runs. */
  const during =
    (isFallback: boolean, fault: (execution: Execution, durationMs: number) => void): Fault =>
    (durationMs) =>
      world.on('workStarted', function onWork(execution) {
        if (execution.cohort !== treatment || execution.isFallback !== isFallback) return;
        world.off('workStarted', onWork);
        later(pick([5, 15, 200]), () => fault(execution, durationMs));
      });

  function killWorker({ call }: Execution, durationMs: number) {
    const worker = workers.find(({ machine }) => machine === call.process.machine)!;
    worker.kill();
    operator.process.after(durationMs % 1000, () => worker.start());
    world.recordFault('worker killed in a fallback', worker.machine.name);
  }

  // Some windows are called again after their fallback has begun, and some of those after a resume.
  const repeats = pick([0, 0.4, 0.8]);
  world.on('workStarted', ({ isFallback, job, cohort, window }) => {
    if (!isFallback || world.faultsStopped || !chance(repeats)) return;
    later(pick([between(0, 1000), between(1000, 8000)]), () => {
      world.recordFault('window called again', `${job}/${cohort}`);
      pick(workers).runAgain(job, cohort, window!);
    });
  });

  // Someone answers most rollbacks with a trial, whether or not the treatment has been fixed.
  world.on('changesCommitted', ({ placed, trialsStarted, trialsEnded }) => {
    // Some people lose patience, and resume on what they saw when the trial began.
    if (trialsStarted.length > 0 && !world.faultsStopped && chance(0.25))
      later(5, () => operator.resumeAsOfNow({ experiment, all: true }, between(3000, 8000)));
    const isHalted =
      placed.some(({ signal }) => signal === 'ROLLBACK') ||
      trialsEnded.some(({ result }) => result === 'failed');
    if (isHalted && !world.faultsStopped && chance(0.7))
      later(between(500, 6000), () => resume(true)(0));
  });
  pick([...breakTreatment, ...breakTreatment, rollBack])(between(0, 3000));

  return [
    ...breakTreatment,
    ...[
      affect('treatment is slow', slowWork),
      resume(true),
      resume(false),
      during(false, (_work, durationMs) => rollBack(durationMs)),
      during(true, (_fallback, durationMs) => resume(chance(0.5))(durationMs)),
      during(true, killWorker),
      counted('runs resolved', () => operator.resolveRuns(database.snapshot(), 0.7)),
      (durationMs: number) => receivers.at(-1)!.injectFault(pick(CHANNEL_FAULTS), 2 * durationMs),
    ].filter(() => chance(0.6)),
  ];
}
