// The gate says ADVANCE only if the cohort's work really ran on time, as often as
// `advanceAfter` asks, at the job's revision.
import type { CheckContext } from '../check-context.ts';
import type { JobVersion } from '../database-reader.ts';
import type { Exchange } from '../events.ts';
import { missingProof } from './proof.ts';

export function checkGates({ world, history, reality, check }: CheckContext) {
  /** The ledger may read the gate at any time between a request's arrival and its reply. */
  const arrivals = new WeakMap<Exchange, { versions: readonly JobVersion[]; now: number }>();

  world.on('requestArrived', (exchange) => {
    if (!exchange.request.body.includes('query Gates(')) return;
    // A deadline that only an earlier, wrong reading of the ledger's clock has passed is no miss yet.
    const now = Math.min(history.now, Math.max(world.now, Date.now()));
    arrivals.set(exchange, { versions: history.versions, now });
  });

  world.on('replySent', (exchange, { body }) => {
    const arrival = arrivals.get(exchange);
    const experiment = arrival && JSON.parse(body).data?.experiment;
    if (!experiment) return;
    const current = new Map(arrival.versions.map((version) => [version.job, version]));
    for (const { node } of experiment.cohorts.edges) {
      const { name: cohort, gate } = node;
      if (gate.signal !== 'ADVANCE') continue;
      world.recordJudgement('ADVANCE signals');
      for (const version of current.values()) {
        if (version.experiment !== experiment.name || !version.cohorts.includes(cohort)) continue;
        const objection = missingProof(reality, version, cohort, { since: 0, now: arrival.now });
        if (version.advanceAfter > 1) world.recordJudgement('ADVANCE signals after a bake time');
        check(
          !objection,
          'Reality: the gate says ADVANCE only after work that was on time, at that revision',
          `${version.job}/${cohort}: ${objection}`,
        );
      }
    }
  });
}
