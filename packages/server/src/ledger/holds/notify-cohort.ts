import { type Hold, isRolledBack, isActive } from '../../domain/hold.ts';
import type { CohortChange } from '../../domain/holds/cohort-change.ts';
import type { NotificationType } from '../../domain/outbox/notification.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { enqueueNotification, recipientsOf } from '../outbox/outbox.ts';

function notificationTypeFor(holds: readonly Hold[]): NotificationType {
  if (isRolledBack(holds)) return 'cohort.rolled_back';
  return holds.some(isActive) ? 'cohort.frozen' : 'cohort.resumed';
}

/**
 * Notifies the subscribed channels, but only if the cohort's state (rolled back, frozen or resumed)
 * has changed.
 */
export async function notifyCohort(
  tx: Transaction,
  { before, after }: { before: readonly Hold[]; after: readonly Hold[] },
  change: CohortChange,
): Promise<void> {
  const type = notificationTypeFor(after);
  if (type === notificationTypeFor(before)) return;

  const { experiment, cohort } = change;
  const names = (await tx.all(jobs, { experiment })).map(({ name }) => name);
  const recipients = await recipientsOf(tx, type, names);
  if (recipients.length > 0)
    enqueueNotification(
      tx,
      { type, thread: `cohort/${experiment}/${cohort}`, cohort: change },
      recipients,
    );
}
