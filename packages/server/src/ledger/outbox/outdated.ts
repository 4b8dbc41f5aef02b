import { isRolledBack } from '../../domain/holds/hold.ts';
import type { Delivery } from '../../domain/outbox/delivery.ts';
import { holds, notifications } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

export const OUTDATED = "It was not tried again, because the cohort's state had changed.";

/**
 * Whether this is a retry of a rollback or a resume that has since been reversed. A receiver that
 * acts on it would apply the change late.
 */
export async function isOutdated(db: Reader, { seq, tries }: Delivery): Promise<boolean> {
  if (tries === 0) return false;
  const { type, cohort: change } = await db.require(notifications, { seq });
  if (!change) return false;
  const { experiment, cohort } = change;
  const rolledBack = isRolledBack(await db.all(holds, { experiment, cleared: false, cohort }));
  return rolledBack !== (type === 'cohort.rolled_back');
}
