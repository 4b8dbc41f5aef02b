// An operator's freeze or rollback lasts until someone resumes the cohort, or it passes a later trial.
import type { CheckContext } from './check-context.ts';
import type { Hold } from './database-reader.ts';
import type { Exchange } from './events.ts';
import { type Command, commandIn, mayConcern } from './operator-commands.ts';

const placesHold = ({ name }: Command) => name === 'rollBack' || name === 'freeze';
const subjectOf = ({ experiment, cohorts }: Command) => ({ experiment, cohort: cohorts![0]! });

export function checkOperatorHolds({ world, history, check }: CheckContext) {
  /** The acknowledged commands that no resume or trial has followed. */
  let inForce: Command[] = [];
  const releases: { readonly command: Command; answeredAt: number }[] = [];
  const arrivals = new WeakMap<Exchange, { command: Command; at: number }>();

  world.on('requestArrived', (exchange) => {
    const command = commandIn(exchange);
    if (!command) return;
    arrivals.set(exchange, { command, at: world.now });
    if (placesHold(command)) return;
    releases.push({ command, answeredAt: world.now });
    inForce = inForce.filter((each) => !mayConcern(command, subjectOf(each)));
  });

  world.on('replySent', (exchange, { body }) => {
    const arrival = arrivals.get(exchange);
    if (!arrival) return;
    const release = releases.find(({ command }) => command === arrival.command);
    if (release) release.answeredAt = world.now;
    if (release || body.includes('"errors"')) return;
    const subject = subjectOf(arrival.command);
    const mayBeReleased = releases.some(
      ({ command, answeredAt }) => answeredAt >= arrival.at && mayConcern(command, subject),
    );
    if (!mayBeReleased) inForce.push(arrival.command);
  });

  world.on('changesCommitted', ({ ended }) => {
    for (const command of inForce) {
      const isOwn = (hold: Hold) => mayConcern(command, hold);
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
