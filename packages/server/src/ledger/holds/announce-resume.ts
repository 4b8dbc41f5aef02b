import type { ResumeSummary } from '../../domain/holds/cohort-change.ts';
import { MAX_NAMES_IN_MESSAGE } from '../../domain/outbox/notification.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { enqueueNotification, recipientsOf } from '../outbox/outbox.ts';

/** Sends one message for cohorts that were resumed, put on trial or have passed it. */
export async function announceResume(
  tx: Transaction,
  change: Omit<ResumeSummary, 'cohorts' | 'cohortCount'>,
  cohorts: readonly string[],
): Promise<void> {
  const { experiment } = change;
  const type = 'experiment.resumed';
  const names = (await tx.all(jobs, { experiment })).map(({ name }) => name);
  const recipients = await recipientsOf(tx, type, names);
  if (cohorts.length === 0 || recipients.length === 0) return;
  const resume = {
    ...change,
    cohortCount: cohorts.length,
    cohorts: cohorts.slice(0, MAX_NAMES_IN_MESSAGE),
  };
  enqueueNotification(tx, { type, thread: `experiment/${experiment}`, resume }, recipients);
}
