import type { Scope } from '../../domain/access/access.ts';
import { isWatchdogAlive } from '../../domain/outages/outage.ts';
import type { Run } from '../../domain/runs/run.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { describeNeglect, NEGLECTED_AFTER_MS } from '../../domain/status/neglect.ts';
import { describeStandstill } from '../../domain/status/standstill.ts';
import { undecidedBreaches } from '../../store/queries/decisions/due-runs.ts';
import type { CallerContext, Ledger } from '../ledger.ts';
import { allChannels } from '../outbox/outbox.ts';

export interface Status {
  readonly watchdogSeenAt: Instant | null;
  readonly watchdogAlive: boolean;
  readonly hasChannel: boolean;
  readonly standstill: string | null;
}

export async function readStatus({ ledger }: CallerContext): Promise<Status> {
  const watchdogSeenAt = await ledger.watchdogSeenAt();
  return {
    watchdogSeenAt,
    watchdogAlive: isWatchdogAlive(watchdogSeenAt, ledger.now()),
    hasChannel: (await allChannels(ledger.db)).length > 0,
    standstill: describeStandstill(ledger.clockBehindBy) ?? null,
  };
}

async function findNeglected(ledger: Ledger, scope: Scope): Promise<Run | undefined> {
  const [run] = await undecidedBreaches(ledger.db, scope, ledger.now() - NEGLECTED_AFTER_MS, 1);
  return run;
}

/**
 * Detects a job that no watchdog is deciding. A watchdog whose key covers only other jobs still
 * checks in, so the only sign is a breach that stays undecided.
 */
export async function readNeglect(
  { ledger, caller }: CallerContext,
  { watchdogAlive, standstill }: Status,
): Promise<string | null> {
  if (!watchdogAlive || standstill !== null) return null;
  const run = await findNeglected(ledger, caller.jobs);
  return run ? describeNeglect(run.job) : null;
}

/**
 * Whether any job has a breach that has waited too long. This ignores the caller's job limits, so
 * that a watchdog can raise the alarm for jobs that it may not see.
 */
export const isBreachWaiting = async ({ ledger }: CallerContext): Promise<boolean> =>
  (await findNeglected(ledger, null)) !== undefined;
