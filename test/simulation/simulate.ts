import { createActors, type Actors } from './actors/actors.ts';
import { deploy } from './deploy.ts';
import { injectFaults, stopFaults } from './faults/inject.ts';
import { DatabaseReader } from './model/database-reader.ts';
import { History } from './model/history.ts';
import { startModel } from './model/model.ts';
import { Reality } from './model/reality/reality.ts';
import { testPruning } from './pruning.ts';
import { database as storage } from './world/database.ts';
import { useScheduler } from './world/patch-globals.ts';
import { World } from './world/world.ts';

const SNAPSHOT_INTERVAL_MS = 3000;
const RECOVERY_TIMEOUT_MS = 120_000;
const SEEDS_PER_PRUNING_TEST = 50;

/** Runs one seed. */
export async function simulate(seed: number, onTrace?: (line: string) => void) {
  storage.clear();
  const world = new World(seed, onTrace);
  const database = new DatabaseReader(storage);
  const history = new History(world, database);
  const reality = new Reality(world, history);
  const model = startModel(world, database, history, reality);
  const actors = createActors(world, history, reality);
  const { operator, servers } = actors;
  const { sleep } = operator.process;

  let lastSnapshot = database.snapshot();
  function takeSnapshot() {
    lastSnapshot = database.snapshot();
    world.emit('snapshotTaken', lastSnapshot);
    return lastSnapshot;
  }

  async function awaitRecovery() {
    // A condition that is unmet only briefly, at the end, can hide the one that never came true.
    const awaited = new Map<string, { times: number; evidence: string }>();
    for (const giveUpAt = world.now + RECOVERY_TIMEOUT_MS; ;) {
      await sleep(1500);
      const snapshot = takeSnapshot();
      const unsettled = model.findUnmet('without a resume', snapshot);
      const unmet =
        unsettled ?? model.findUnmet('in the end', snapshot) ?? (await findClosedGate(actors));
      if (!unmet) return;
      const { invariant, evidence } = unmet;
      awaited.set(invariant, { times: (awaited.get(invariant)?.times ?? 0) + 1, evidence });
      if (world.now > giveUpAt) {
        const [longest, its] = [...awaited].sort(([, a], [, b]) => b.times - a.times)[0]!;
        const hint = longest === invariant ? '' : `. Awaited longest: ${longest}: ${its.evidence}`;
        world.recordViolation(invariant, evidence + hint);
      }
      world.trace(() => `awaits ${invariant}: ${evidence}`);
      operator.resolveRuns(snapshot);
      // An earlier resume would hide a hold that the ledger should have ended.
      if (!unsettled) operator.resumeWhatCannotClear(actors.endsWithTrial);
    }
  }

  let isOver = false;
  operator.process.run(async () => {
    servers.start();
    for (const watchdog of actors.watchdogs) watchdog.start();
    await sleep(20);
    await operator.defineJobs();
    const pingKey = await operator.createPingKey();
    for (const worker of actors.workers) worker.install(pingKey);
    operator.process.run(() => operator.readGatesRegularly());
    const deployed = deploy(world, actors);

    const snapshotTimer = setInterval(takeSnapshot, SNAPSHOT_INTERVAL_MS);
    await injectFaults(world, actors, database, history);
    clearInterval(snapshotTimer);
    stopFaults(world, actors);
    await deployed;
    await awaitRecovery();
    operator.stopReadingGates();
    if (seed % SEEDS_PER_PRUNING_TEST === 0 && actors.focus !== 'long grace')
      await testPruning(world, actors, database, history);
    isOver = true;
  });

  const onCrash = (error: unknown) =>
    world.recordViolation('Nothing crashes', String((error as Error).stack));
  process.on('unhandledRejection', onCrash);
  useScheduler(world.scheduler);
  await world.scheduler.runUntil(() => isOver || world.violation !== undefined).catch(onCrash);
  process.off('unhandledRejection', onCrash);

  onTrace?.(JSON.stringify(database.snapshot()));
  const { runs, attempts, decisions, deliveries } = lastSnapshot;
  return {
    violation: world.violation,
    faults: world.faultCounts,
    judgements: world.judgements,
    workerKinds: world.workerKinds,
    totals: Object.entries({
      ...Object.fromEntries(world.totals),
      executions: reality.executions.length,
      runs: runs.length,
      attempts: attempts.length,
      decisions: decisions.length,
      deliveries: deliveries.length,
    }),
  };
}

async function findClosedGate({ jobs, operator }: Actors) {
  for (const experiment of new Set(jobs.flatMap(({ definition }) => definition.experiment ?? []))) {
    const signal = await operator.signalOf(experiment);
    if (signal !== 'ADVANCE')
      return { invariant: 'Every gate opens', evidence: `${experiment} ${signal}` };
  }
  return undefined;
}
