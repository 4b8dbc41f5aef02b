// A target comes to match the holds, and keeps what people put there. The ledger says that it has
// applied a change only if it has, and tells people if a rollback takes over a minute.
import type { CheckContext } from '../check-context.ts';
import type { TargetCohort } from '../database-reader.ts';
import { type FlagRule, isOff, listedIn, rulesOfPeople, TARGET, type Writer } from './flag.ts';

/** The minute, and the time that the ledger may need to notice that it has passed. */
const ANNOUNCED_AFTER_MS = 63_000;

interface FlagState {
  readonly rules: readonly FlagRule[];
  readonly at: number;
  readonly writer: Writer;
}

const shows = ({ rules }: FlagState, { cohort, rolledBack }: Omit<TargetCohort, 'confirmed'>) =>
  rolledBack ? isOff(rules, cohort) : !listedIn(rules).includes(cohort);

export function checkTargets({ world, database, history, check, eventually }: CheckContext) {
  const states: FlagState[] = [{ rules: [], at: 0, writer: 'a person' }];
  /** The changes that the ledger shows as unconfirmed, with when it began to. */
  const pending = new Map<string, TargetCohort & { readonly since: number }>();
  let registeredAt = Infinity;
  let lastWriteAt = 0;
  /** The first rollback that the flag ignored for too long. */
  let overdue: { readonly cohort: string; readonly since: number } | undefined;
  const messages = new Map<string, string>();

  /** The flag's state at that time, and each later one. */
  const statesSince = (since: number) => states.slice(states.findLastIndex(({ at }) => at < since));
  const activeRollbacks = () =>
    history.holds.filter(
      ({ experiment, signal, endedAt }) =>
        experiment === TARGET.experiment && signal === 'ROLLBACK' && endedAt === null,
    );

  world.on(
    'flagWriteDelayed',
    (delayMs) => (lastWriteAt = Math.max(lastWriteAt, world.now + delayMs)),
  );
  world.on('flagChanged', (rules, writer) => {
    const [before, after] = [states.at(-1)!.rules, rules].map(rulesOfPeople);
    states.push({ rules, writer, at: world.now });
    if (writer === 'a person') return;
    if (before!.length > 0) world.recordJudgement("writes to a flag that has people's rules");
    check(
      JSON.stringify(before) === JSON.stringify(after),
      'Reality: a target keeps what the watchdog does not own',
      { before, after },
    );
  });

  /** Only a person or a slow request can have undone it between the watchdog's reading and its report. */
  function checkApplied(change: TargetCohort & { readonly since: number }) {
    const recent = statesSince(change.since);
    const last = recent.findLastIndex((state) => shows(state, change));
    world.recordJudgement(`${change.rolledBack ? 'rollbacks' : 'resumes'} that a target confirmed`);
    check(
      last >= 0 && recent[last + 1]?.writer !== 'a watchdog',
      'Reality: APPLIED was true when it was recorded',
      { change, recent },
    );
  }

  world.on('committed', (_wallClock, tables) => {
    if (tables.has('targets')) registeredAt = Math.min(registeredAt, world.now);
    if (!tables.has('target_cohorts')) return;
    const rows = database.targetCohorts();
    for (const [cohort, change] of pending) {
      const row = rows.find((each) => each.cohort === cohort);
      if (row?.rolledBack === change.rolledBack && !row.confirmed) continue;
      if (!row || row.confirmed) checkApplied({ ...change, rolledBack: row?.rolledBack ?? 0 });
      pending.delete(cohort);
    }
    for (const row of rows)
      if (!row.confirmed && !pending.has(row.cohort))
        pending.set(row.cohort, { ...row, since: world.now });
  });

  world.on('snapshotTaken', () => {
    for (const { cohort, startedAt } of overdue ? [] : activeRollbacks()) {
      const since = Math.max(startedAt, registeredAt);
      const wasOff = statesSince(since).some(({ rules }) => isOff(rules, cohort));
      if (wasOff || world.now - since < ANNOUNCED_AFTER_MS) continue;
      overdue = { cohort, since };
      world.recordJudgement('rollbacks that a target ignored for over a minute');
    }
  });
  world.on('messageReceived', (channel, { id, type }) => {
    if (channel === 'channel-0' && type.startsWith('target.')) messages.set(id, type);
  });

  function findDifference() {
    if (registeredAt === Infinity) return undefined;
    if (world.now <= lastWriteAt) return 'A slow request has yet to arrive.';
    const { rules } = states.at(-1)!;
    const wanted = activeRollbacks().map(({ cohort }) => cohort);
    const isEqual =
      wanted.every((cohort) => isOff(rules, cohort)) &&
      listedIn(rules).every((cohort) => wanted.includes(cohort));
    return isEqual && pending.size === 0
      ? undefined
      : { wanted, rules, pending: [...pending.keys()] };
  }
  // The first comparison is with the rollbacks that the faults left, and the second with none.
  for (const stage of ['without a resume', 'in the end'] as const)
    eventually('Reality: a target matches the holds', findDifference, stage);

  eventually('Reality: a rollback that a target ignores for a minute is announced', () =>
    [...messages.values()].includes('target.unconfirmed') ? undefined : overdue,
  );
  eventually('7. People are told when a target has caught up', () =>
    [...messages.values()].at(-1) === 'target.unconfirmed' ? [...messages] : undefined,
  );
}
