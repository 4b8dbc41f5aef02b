// Only an operator resumes a cohort or starts a trial. With `asOf` that covers only what the operator
// has seen, and each `resumeCohorts` that changes something is announced.
import type { CheckContext } from './check-context.ts';
import type { Hold } from './database-reader.ts';
import { type Command, commandIn } from './operator-commands.ts';

export function checkResumes({ world, history, check, eventually }: CheckContext) {
  /** For each cursor, the troubles that there had been when it was first given out. */
  const seenAt = new Map<string, Set<string>>();
  /** One item for each message that is owed, and for each that has come. */
  const owed: string[] = [];
  const announced = new Map<string, string>();

  const troublesOf = ({ id }: Hold) => [
    `hold ${id}`,
    ...history.trials.flatMap(({ holdId, result, startedAt }) =>
      holdId === id && result === 'failed' ? `trial of hold ${id} from ${startedAt}` : [],
    ),
  ];

  function checkRequested(name: Command['name'], hold: Hold) {
    const commands = history.commands.inProgressFor(hold).filter((each) => each.name === name);
    check(commands.length > 0, `5. Only an operator's command causes a ${name}`, hold);
    if (commands.some(({ asOf }) => asOf === undefined)) return;
    world.recordJudgement('holds released with asOf');
    check(
      commands.some(({ asOf }) => troublesOf(hold).every((each) => seenAt.get(asOf!)!.has(each))),
      '5. A resume with asOf releases nothing that came later',
      { hold, commands },
    );
  }

  world.on('changesCommitted', ({ ended, trialsStarted }) => {
    for (const hold of ended) if (history.wasResumed(hold)) checkRequested('resume', hold);
    for (const { holdId } of trialsStarted)
      checkRequested(
        'trial',
        history.holds.find(({ id }) => id === holdId)!,
      );
  });

  world.on('replySent', (exchange, { body }) => {
    if (exchange.request.body.includes('query Cursor ')) {
      const cursor = JSON.parse(body).data?.latestCursor;
      if (!seenAt.has(cursor)) seenAt.set(cursor, new Set(history.holds.flatMap(troublesOf)));
    }
    const command = commandIn(exchange);
    if (!command?.isBulk) return;
    const { data, errors } = JSON.parse(body);
    if (errors?.[0].extensions.code === 'CONFLICT') world.count('resumes refused because of asOf');
    const count = data?.resumeCohorts.count;
    if (count > 0) owed.push(`${command.experiment} ${command.name === 'trial'} ${count}`);
  });

  world.on('messageReceived', (channel, { id, type, data }) => {
    if (channel !== 'channel-0' || type !== 'experiment.resumed') return;
    const { experiment, trial, cohortCount } = data as any;
    if (!announced.has(id)) world.recordJudgement('messages about a resume');
    announced.set(id, `${experiment} ${trial} ${cohortCount}`);
  });

  const countOf = (item: string, items: Iterable<string>) =>
    [...items].filter((each) => each === item).length;
  eventually('7. Each resume of many cohorts is announced', () =>
    owed.find((each) => countOf(each, announced.values()) < countOf(each, owed)),
  );
}
