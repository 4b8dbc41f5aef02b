// An operator's freeze or rollback lasts until someone resumes the cohort.
import type { CheckContext } from './check-context.ts';
import type { Exchange } from './events.ts';

const COMMAND = /\b(rollBack|freeze|resume)Cohort\(/;

function commandIn({ request: { body } }: Exchange) {
  const name = COMMAND.exec(body)?.[1];
  if (!name) return undefined;
  const { experiment, cohort } = JSON.parse(body).variables as Record<string, string>;
  return { name, experiment, cohort, key: `${experiment} ${cohort}` };
}

export function checkOperatorHolds({ world, history, check }: CheckContext) {
  /** The acknowledged commands that no resume has followed. */
  let inForce: NonNullable<ReturnType<typeof commandIn>>[] = [];
  const lastResume = new Map<string, number>();
  const arrivals = new WeakMap<Exchange, number>();

  world.on('requestArrived', (exchange) => {
    const command = exchange.request.client.machine.name === 'operator' && commandIn(exchange);
    if (!command) return;
    arrivals.set(exchange, world.now);
    if (command.name !== 'resume') return;
    lastResume.set(command.key, world.now);
    inForce = inForce.filter(({ key }) => key !== command.key);
  });

  world.on('replySent', (exchange, { body }) => {
    const command = arrivals.has(exchange) && commandIn(exchange);
    if (!command || command.name === 'resume' || body.includes('"errors"')) return;
    if ((lastResume.get(command.key) ?? 0) < arrivals.get(exchange)!) inForce.push(command);
  });

  world.on('changesCommitted', ({ ended }) => {
    for (const command of inForce) {
      const isOwn = (hold: (typeof ended)[number]) =>
        hold.experiment === command.experiment && hold.cohort === command.cohort;
      if (!ended.some(isOwn)) continue;
      world.recordJudgement("operator's holds, when another hold of the cohort ended");
      const active = history.holds.filter((hold) => isOwn(hold) && hold.endedAt === null);
      check(
        active.some(({ signal }) => signal === 'ROLLBACK' || command.name === 'freeze'),
        "5. An operator's hold ends only with a resume",
        command,
      );
    }
  });
}
