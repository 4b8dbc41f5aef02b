// Pruning takes nothing that is still needed. That a pruned run is not run again is promise 6.
import type { Model } from './model.ts';

export function checkRetention({ world, history, check }: Model) {
  world.on('pruned', (before, after) => {
    const runs = new Set(after.runs.map(({ id }) => id));
    const decided = new Set(after.decisions.map(({ runId }) => runId));
    for (const { id, state } of before.runs) {
      if (!runs.has(id)) world.strike('run pruned');
      check(runs.has(id) || state !== 'UNCERTAIN', 'Pruning keeps an uncertain run', id);
    }
    for (const { runId, signal, endedAt } of history.holds) {
      if (runId !== null && signal === 'ROLLBACK' && endedAt === null)
        check(decided.has(runId), 'Pruning keeps the evidence of a standing rollback', runId);
    }
    for (const incident of before.incidents.filter(({ resolvedAt }) => resolvedAt === null)) {
      const kept = after.incidents.find(({ id }) => id === incident.id);
      check(kept?.affected === incident.affected, 'Pruning keeps an open incident', incident);
    }
  });
}
