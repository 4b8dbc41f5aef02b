import type { Actors } from '../actors/actors.ts';
import type { WorkFilter } from '../actors/affected-work.ts';
import type { Execution } from '../model/events.ts';
import type { History } from '../model/history.ts';
import type { SeededRandom } from '../world/seeded-random.ts';
import type { World } from '../world/world.ts';
import { counterFor, type Fault } from './fault.ts';

/** Faults that are aimed at the decision rules: some should roll a cohort back, and some should not. */
export function rolloutFaults(
  world: World,
  { jobs, network, operator, servers, deadWork, failingWork, workers }: Actors,
  history: History,
  { pick, between, chance }: SeededRandom,
) {
  const counted = counterFor(world);
  const inExperiments = jobs.filter(({ definition }) => definition.experiment);
  const treatmentsOf = (job: string) => {
    const { cohorts } = history.currentVersion(job);
    return cohorts.length > 1 ? cohorts.slice(1) : cohorts;
  };

  /** Waits for work to begin, and then cuts its route, or all workers' routes, until after its deadline. */
  function cutRoutes() {
    const { name } = pick(inExperiments);
    const cohort = pick(treatmentsOf(name));
    const [isEveryRoute, delayMs] = [chance(0.25), pick([10, 10, 100])];
    const failsElsewhere = chance(0.4);
    const overrunMs = pick([between(-300, 300), between(0, 1000), between(1000, 5000)]);

    function onWork({ job, cohort: started, window = world.now, call }: Execution) {
      if (job !== name || started !== cohort) return;
      world.off('workStarted', onWork);
      const { grace, tolerance, period, within } = history.currentVersion(job);
      const durationMs = Math.max(
        0,
        Math.min(window - world.now, 5000) + tolerance * (period ?? within!) + grace + overrunMs,
      );
      if (failsElsewhere)
        failingWork.add((each, other) => each !== job && other === cohort, durationMs);
      // With a tolerance, only the next window can roll the cohort back.
      if (tolerance > 0)
        deadWork.add((each, other) => each === job && other === cohort, durationMs);
      operator.process.after(delayMs, () => {
        if (world.faultsStopped) return;
        for (const { machine } of isEveryRoute ? workers : [call.process])
          network.partition(machine, durationMs);
        const routes = isEveryRoute ? 'all workers' : 'one worker';
        world.recordFault(`${routes} cut off across a deadline`, `${job} (${durationMs} ms)`);
      });
    }
    world.on('workStarted', onWork);
  }

  /** Waits for an automatic rollback, and then rolls the same cohort back by hand. */
  function repeatRollback() {
    world.on('changesCommitted', function onCommit({ placed }) {
      const hold = placed.find(({ signal, runId }) => signal === 'ROLLBACK' && runId !== null);
      if (!hold || world.faultsStopped) return;
      world.off('changesCommitted', onCommit);
      world.recordFault('rollback repeated by hand', hold.cohort);
      operator.process.after(5, () =>
        operator.sendCohortCommand('rollBackCohort', hold.experiment, hold.cohort),
      );
    });
  }

  /** Waits for a rollback to be proposed, and stops a server just before the ledger stores it. */
  function stopServerBeforeRollback(durationMs: number) {
    const [server, how] = [pick(servers.all), pick(['pause', 'crash'] as const)];
    world.on('requestSent', function onRequest({ body }) {
      if (!body.includes('"action":"ROLLBACK"') || world.faultsStopped) return;
      world.off('requestSent', onRequest);
      world.recordFault('server stopped just before a rollback', server.machine.name);
      operator.process.after(1, () => server[how](2500 + (durationMs % 2000)));
    });
  }

  /** Makes a fault of the schedulers, which lasts for a window or two of one job. */
  const dead = (name: string, choose: (job: string) => WorkFilter) =>
    counted(name, (durationMs) => {
      const job = pick(inExperiments).name;
      deadWork.add(choose(job), 3000 + (durationMs % 6000));
      return job;
    });
  const only =
    (job: string, cohorts: readonly string[]): WorkFilter =>
    (each, cohort) =>
      each === job && cohorts.includes(cohort!);

  const killControlFirst = counted('first cohort dead, and later the last', () => {
    const job = pick(inExperiments).name;
    const later = only(job, treatmentsOf(job).slice(-1));
    deadWork.add(only(job, history.currentVersion(job).cohorts.slice(0, 1)), 12_000);
    operator.process.after(4000, () => deadWork.add(later, 8000));
    return job;
  });

  const stopEverything = dead('scheduler dead for all jobs', () => () => true);
  const stopPartWay = dead('scheduler dead part-way through the cohorts', (job) =>
    only(job, history.currentVersion(job).cohorts.slice(pick([1, 1, 1, 2]))),
  );
  const stopOne = dead('one cohort dead', (job) => only(job, [pick(treatmentsOf(job))]));
  const hasManyCohorts = inExperiments[0]!.definition.cohorts!.length > 3;
  return {
    stopEverything,
    lateReports: [
      cutRoutes,
      cutRoutes,
      cutRoutes,
      () => chance(0.5) && repeatRollback(),
    ] as Fault[],
    deadSchedulers: [
      stopEverything,
      dead('scheduler dead for one job', (job) => (each) => each === job),
      ...Array<Fault>(hasManyCohorts ? 4 : 1).fill(stopPartWay),
      stopOne,
      killControlFirst,
      killControlFirst,
    ],
    /** The ledger learns of this outage only after it has decided. */
    lateOutage: (durationMs: number) => {
      stopOne(durationMs);
      stopServerBeforeRollback(durationMs);
    },
  };
}
