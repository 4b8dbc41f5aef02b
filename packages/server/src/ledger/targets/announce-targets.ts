import type { NotificationType } from '../../domain/outbox/notification.ts';
import type { TargetNotice } from '../../domain/outbox/target-notice.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import {
  ALERT_AFTER_MS,
  countPending,
  namesForMessage,
  oldestSince,
} from '../../domain/targets/enforcement.ts';
import type { TargetCohort } from '../../domain/targets/target-cohort.ts';
import { isTargetAlive, type Target, type TargetAlert } from '../../domain/targets/target.ts';
import { needsSync } from '../../store/queries/targets/changes.ts';
import { experimentsWaitingSince } from '../../store/queries/targets/confirmations.ts';
import { jobs, targetCohorts, targets } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import type { Ledger } from '../ledger.ts';
import {
  allChannels,
  enqueueNotification,
  type Recipient,
  recipientsOf,
} from '../outbox/outbox.ts';
import { syncTarget } from './sync-target.ts';
import { allTargets } from './target-access.ts';

/** Whoever hears of a rollback also hears that it has not taken effect. */
const ROUTED_AS: readonly NotificationType[] = [
  'target.unconfirmed',
  'incident.opened',
  'cohort.rolled_back',
];

type NewAlert = Omit<TargetAlert, 'since'>;

const oneForEachChannel = (recipients: readonly Recipient[]): Recipient[] => [
  ...new Map(recipients.map((each) => [each.channel, each])).values(),
];

async function recipientsFor(
  db: Reader,
  types: readonly NotificationType[],
  experiment: string,
): Promise<Recipient[]> {
  const names = (await db.all(jobs, { experiment })).map(({ name }) => name);
  const lists = await Promise.all(types.map((type) => recipientsOf(db, type, names)));
  return oneForEachChannel(lists.flat());
}

/** An alert that no channel would receive stays due, so that a channel added later gets it. */
async function dueAlerts(db: Reader, target: Target, now: Instant): Promise<NewAlert[]> {
  const due: NewAlert[] = [];
  for (const experiment of await experimentsWaitingSince(db, target, now - ALERT_AFTER_MS)) {
    if (target.alerts.some((alert) => alert.experiment === experiment)) continue;
    const recipients = await recipientsFor(db, ROUTED_AS, experiment);
    if (recipients.length > 0) due.push({ experiment, recipients });
  }
  return due;
}

function notify(
  tx: Transaction,
  type: NotificationType,
  target: Target,
  { experiment, since, recipients }: TargetAlert,
  { rows = [], removed = false }: { rows?: readonly TargetCohort[]; removed?: boolean },
): void {
  const { name, lastError } = target;
  const notice: TargetNotice = {
    ...{ name, experiment, since, lastError, removed },
    ...countPending(rows),
    cohorts: namesForMessage(rows),
    alive: isTargetAlive(target, tx.now),
  };
  const thread = `target/${name}/${experiment}`;
  enqueueNotification(tx, { type, thread, target: notice }, recipients);
}

async function raiseAlerts(tx: Transaction, before: Target): Promise<void> {
  const target = await syncTarget(tx, before);
  const alerts = [...target.alerts];
  for (const due of await dueAlerts(tx, target, tx.now)) {
    const unconfirmed = await tx.all(targetCohorts, { target: target.name, confirmed: false });
    const rows = unconfirmed.filter(({ experiment }) => experiment === due.experiment);
    const alert = { ...due, since: oldestSince(rows) };
    notify(tx, 'target.unconfirmed', target, alert, { rows });
    alerts.push(alert);
  }
  tx.put(targets, { ...target, alerts });
}

/**
 * Tells the channels of changes that a target has left unconfirmed for a minute. The server does
 * this, so that it also happens when the target's watchdog is dead.
 */
export async function announceTargets(ledger: Ledger): Promise<void> {
  const { db } = ledger;
  for (const target of await allTargets(db)) {
    const isDue =
      (await needsSync(db, target)) || (await dueAlerts(db, target, ledger.now())).length > 0;
    if (!isDue) continue;
    await ledger.write(async (tx) => {
      const current = await tx.get(targets, { name: target.name });
      if (current) await raiseAlerts(tx, current);
    });
  }
}

export async function closeAlerts(
  tx: Transaction,
  target: Target,
  alerts: readonly TargetAlert[],
  { removed }: { removed: boolean },
): Promise<void> {
  const existing = new Set((await allChannels(tx)).map(({ name }) => name));
  for (const alert of alerts) {
    const recipients = oneForEachChannel([
      ...(await recipientsFor(tx, ['target.confirmed'], alert.experiment)),
      ...alert.recipients.filter(({ channel }) => existing.has(channel)),
    ]);
    notify(tx, 'target.confirmed', target, { ...alert, recipients }, { removed });
  }
}

/** Closes the alerts of the experiments that have no unconfirmed change left. */
export async function closeConfirmedAlerts(tx: Transaction, target: Target): Promise<Target> {
  if (target.alerts.length === 0) return target;
  const waiting = await experimentsWaitingSince(tx, target, tx.now);
  const alerts = target.alerts.filter(({ experiment }) => waiting.includes(experiment));
  const confirmed = target.alerts.filter((alert) => !alerts.includes(alert));
  await closeAlerts(tx, target, confirmed, { removed: false });
  return { ...target, alerts };
}
