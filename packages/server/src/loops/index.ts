import { setMaxListeners } from 'node:events';
import type { Logger } from 'pino';
import { DEFAULT_RETENTION_MS } from '../domain/retention.ts';
import { announceIncidents } from '../ledger/incidents/announce-incidents.ts';
import { sendReminders } from '../ledger/incidents/send-reminders.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { followClock } from '../ledger/outages/follow-clock.ts';
import { planWindows } from '../ledger/planning/plan-windows.ts';
import { writeBacklogUnlessBusy } from '../ledger/planning/write-backlog.ts';
import { prune } from '../ledger/retention/prune.ts';
import { expireLeases } from '../ledger/runs/expire-leases.ts';
import { rollUp } from '../ledger/slo/roll-up.ts';
import { createDueCheck, type Task } from '../ledger/status/due-tasks.ts';
import { announceTargets } from '../ledger/targets/announce-targets.ts';
import { runThrottled, runLoop, type Loop } from './loop.ts';

/**
 * No deadline is held in a timer. The loops ask the database what is due at least once a second.
 */
function createLoops(ledger: Ledger, log: Logger, retention: number): Loop[] {
  const isDue = createDueCheck(ledger);
  const whenDue = (task: Task, work: (ledger: Ledger) => Promise<void>) => async () => {
    if (await isDue(task)) await work(ledger);
  };
  const correctClock = async (): Promise<void> => {
    const message = await followClock(ledger);
    if (message) log.warn(message);
  };
  return [
    { name: 'heartbeat', intervalMs: 400, run: () => ledger.heartbeat() },
    { name: 'clock', intervalMs: 1000, run: correctClock },
    { name: 'planner', intervalMs: 250, run: whenDue('windows', planWindows) },
    { name: 'backlog', intervalMs: 1000, run: whenDue('backlog', writeBacklogUnlessBusy) },
    { name: 'leases', intervalMs: 500, run: whenDue('leases', expireLeases) },
    { name: 'announcer', intervalMs: 500, run: whenDue('announcements', announceIncidents) },
    { name: 'reminders', intervalMs: 1000, run: whenDue('reminders', sendReminders) },
    { name: 'targets', intervalMs: 2000, run: () => announceTargets(ledger) },
    { name: 'roll-ups', intervalMs: 10_000, run: (stop) => runThrottled(rollUp(ledger), stop) },
    {
      name: 'retention',
      intervalMs: 3_600_000,
      run: (stop) => runThrottled(prune(ledger, retention), stop),
    },
    ...(ledger.isShared ? [{ name: 'feed', intervalMs: 50, run: () => ledger.feed.poll() }] : []),
  ];
}

/** Starts the background loops, and returns a function that stops them. */
export function startLoops(
  ledger: Ledger,
  log: Logger,
  retention = DEFAULT_RETENTION_MS,
): () => Promise<void> {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal); // Each loop listens to it.
  const running = createLoops(ledger, log, retention).map((loop) =>
    runLoop(loop, log, stop.signal),
  );
  return async () => {
    stop.abort();
    await Promise.all(running);
  };
}
