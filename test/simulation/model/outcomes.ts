// What promise 1 leaves open: a success that could not be delivered at once is not lost either.
import type { Call, Execution } from './happenings.ts';
import type { Model } from './model.ts';

export function checkOutcomes({ world, history, check, eventually }: Model) {
  const untold = new Map<string, Execution>();
  const told = new Set<string>();
  const committedAt = new Map<string, number>();
  const safe = new WeakSet<Execution>();
  const underWay = new Map<Call, Execution[]>();
  let isClockTrue = true;

  world.on('ledgerClockStepped', () => (isClockTrue = false));

  world.on('ended', (execution, runId) => {
    if (!runId || !execution.outcome!.startsWith('committed')) return;
    if (!committedAt.has(runId)) committedAt.set(runId, world.now);
    if (execution.outcome !== 'committed' || told.has(runId)) return;
    untold.set(runId, execution);
    underWay.get(execution.call)?.push(execution);
  });

  // Once its call has returned, a report must outlive its process.
  world.on('called', (call) => underWay.set(call, []));
  world.on('returned', (call, result) => {
    if (!(result instanceof Error) && !Array.isArray(result))
      for (const execution of underWay.get(call)!) safe.add(execution);
    underWay.delete(call);
  });

  world.on('acknowledged', ({ kind }, { runId }) => {
    if (kind !== 'complete') return;
    told.add(runId!);
    untold.delete(runId!);
  });

  // The one success that the ledger may turn away is that of a cohort which has been removed.
  world.on('refused', ({ kind, job, cohort, window }, code) => {
    if (kind !== 'complete' || code !== 'NOT_FOUND') return;
    if (!history.current(job).cohorts.includes(cohort!))
      untold.delete(`${job}/${cohort}/${window}`);
  });

  world.on('audited', ({ runs }) => {
    for (const run of runs) {
      if (!isClockTrue || run.state !== 'SUCCEEDED' || !history.policyOf(run).experiment) continue;
      const isTrue = run.finishedAt! >= (committedAt.get(run.id) ?? 0);
      check(isTrue, "1. A worker's clock cannot make work look earlier than it was", run);
    }
  });

  eventually('1. Every success gets through', () => {
    for (const [runId, execution] of untold)
      if (safe.has(execution) || execution.call.process.alive) return runId;
    return undefined;
  });
}
