import type { Logger } from 'pino';
import { DEFAULT_RETENTION } from '../domain/retention.ts';
import { agendaOf, type Chore } from '../ledger/agenda.ts';
import { announce } from '../ledger/announce.ts';
import { expireLeases } from '../ledger/expire-leases.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { feelTheQueue } from '../ledger/overload.ts';
import { planWindows } from '../ledger/plan-windows.ts';
import { prune } from '../ledger/prune.ts';
import { remind } from '../ledger/remind.ts';
import { rollUp } from '../ledger/roll-up.ts';
import { writeBacklogUnlessBusy } from '../ledger/write-backlog.ts';
import { atHalfPace, keepTurning, type Loop } from './loop.ts';

/** No deadline lives in a timer: the database is asked what is due, at least once a second. */
function loopsOf(ledger: Ledger, retention: number): Loop[] {
  const isDue = agendaOf(ledger);
  const when = (chore: Chore, work: (ledger: Ledger) => Promise<void>) => async () => {
    if (await isDue(chore)) await work(ledger);
  };
  return [
    { name: 'heartbeat', pause: 400, turn: () => feelTheQueue(ledger) },
    { name: 'planner', pause: 250, turn: when('windows', planWindows) },
    { name: 'backlog', pause: 1000, turn: when('backlog', writeBacklogUnlessBusy) },
    { name: 'leases', pause: 500, turn: when('leases', expireLeases) },
    { name: 'announcer', pause: 500, turn: when('news', announce) },
    { name: 'reminders', pause: 1000, turn: when('reminders', remind) },
    { name: 'roll-ups', pause: 10_000, turn: (stop) => atHalfPace(rollUp(ledger), stop) },
    {
      name: 'retention',
      pause: 3_600_000,
      turn: (stop) => atHalfPace(prune(ledger, retention), stop),
    },
    ...(ledger.isShared ? [{ name: 'feed', pause: 50, turn: () => ledger.feed.poll() }] : []),
  ];
}

/** Starts the ledger's own work, and returns the way to stop it. */
export function startLoops(
  ledger: Ledger,
  log: Logger,
  retention = DEFAULT_RETENTION,
): () => Promise<void> {
  const stop = new AbortController();
  const turning = loopsOf(ledger, retention).map((loop) => keepTurning(loop, log, stop.signal));
  return async () => {
    stop.abort();
    await Promise.all(turning);
  };
}
