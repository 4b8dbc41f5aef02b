import type { Actors } from './actors/actors.ts';
import type { World } from './world/world.ts';

/**
 * Rolls the new release out to one worker at a time, if any job has one. For a while, old and new
 * replicas run side by side, and the jobs already name the new revision.
 */
export async function deploy(world: World, actors: Actors) {
  const { focus, jobs, operator, workers, faultPhaseMs } = actors;
  if (jobs.every((job) => job.deploy === 'nothing')) return;
  const { sleep, random } = operator.process;

  // A fix is named when its trial begins, and reaches the workers only during the trial.
  const isFix = focus === 'recovery';
  const trial = new Promise((resolve) =>
    world.on('changesCommitted', ({ trialsStarted }) => {
      if (isFix && trialsStarted.length > 0) operator.process.after(1, () => resolve(undefined));
    }),
  );
  await Promise.race([
    trial,
    sleep(isFix ? faultPhaseMs / 1.5 : random.between(0, faultPhaseMs / 2)),
  ]);
  world.trace(() => 'the deploy begins');
  for (const job of jobs) if (job.deploy === 'revision') await operator.setRevision(job, 'v2');
  for (const worker of workers) {
    await sleep(random.between(0, isFix ? 6000 : 3000));
    worker.release = 'v2';
    await worker.restart(random.between(10, 1500));
  }
}
