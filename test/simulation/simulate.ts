import { castOf, type Cast } from './actors/cast.ts';
import { age } from './age.ts';
import { endFaults, storm } from './faults.ts';
import { Books } from './model/books.ts';
import { History } from './model/history.ts';
import { startModel } from './model/model.ts';
import { mount } from './world/disk.ts';
import { takeOver } from './world/take-over.ts';
import { World } from './world/world.ts';

const AUDIT_EVERY = 3000;
const SETTLE_WITHIN = 120_000;
const AGE_EVERY = 50;

/** Plays one seed on an empty, migrated ledger. */
export async function simulate(seed: number, file: string, onTrace?: (line: string) => void) {
  const world = new World(seed, onTrace);
  const books = new Books(file);
  const history = new History(world, books);
  const findUnsettled = startModel(world, books, history);
  const cast = castOf(world, history, file);
  const { operator, server } = cast;
  const { sleep } = operator.process;

  let audited = books.snapshot();
  function audit() {
    audited = books.snapshot();
    world.emit('audited', audited);
    return audited;
  }

  async function settle() {
    for (const giveUpAt = world.now + SETTLE_WITHIN; ;) {
      await sleep(1500);
      const snapshot = audit();
      const unsettled = findUnsettled(snapshot) ?? (await findClosedGate(cast));
      if (!unsettled) return;
      if (world.now > giveUpAt) world.violate(unsettled.claim, unsettled.evidence);
      world.trace(() => `awaits ${unsettled.claim}`);
      operator.tidyUp(snapshot);
    }
  }

  let isOver = false;
  operator.process.run(async () => {
    server.start();
    for (const watchdog of cast.watchdogs) watchdog.start();
    await sleep(20);
    await operator.defineJobs();
    for (const worker of cast.workers) worker.start();

    const auditing = setInterval(audit, AUDIT_EVERY);
    await storm(world, cast, books);
    clearInterval(auditing);
    endFaults(world, cast);
    await settle();
    if (seed % AGE_EVERY === 0) await age(world, cast, books);
    isOver = true;
  });

  const onCrash = (error: unknown) =>
    world.violate('Nothing crashes', String((error as Error).stack));
  process.on('unhandledRejection', onCrash);
  takeOver(world.scheduler);
  mount(server);
  await world.scheduler.runUntil(() => isOver || world.violation !== undefined).catch(onCrash);
  mount(undefined);
  process.off('unhandledRejection', onCrash);

  onTrace?.(JSON.stringify(books.snapshot()));
  server.release();
  books.close();
  const { runs, attempts, decisions, deliveries } = audited;
  return {
    violation: world.violation,
    faults: world.faults,
    totals: {
      runs: runs.length,
      attempts: attempts.length,
      decisions: decisions.length,
      rollbacks: history.holds.filter(({ signal }) => signal === 'ROLLBACK').length,
      deliveries: deliveries.length,
    },
  };
}

async function findClosedGate({ jobs, operator }: Cast) {
  for (const experiment of new Set(jobs.flatMap(({ definition }) => definition.experiment ?? []))) {
    const signal = await operator.signalOf(experiment);
    if (signal !== 'ADVANCE')
      return { claim: 'Every gate opens', evidence: `${experiment} ${signal}` };
  }
  return undefined;
}
