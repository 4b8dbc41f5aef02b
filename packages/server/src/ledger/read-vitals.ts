import type { Channel } from '../domain/channel.ts';
import type { Instant } from '../domain/instant.ts';
import type { Outage } from '../domain/outage.ts';
import { firstUnwrittenDeadline } from '../store/queries/due-runs.ts';
import {
  countHeldCohorts,
  countOpenIncidents,
  type HeldCohorts,
  type JobVitals,
  jobVitals,
  type Outbox,
  type Tally,
  tallyOutboxes,
  tallyUndecided,
} from '../store/queries/vitals.ts';
import type { Call } from './ledger.ts';
import { readOutages } from './read-outages.ts';
import { readChannels } from './read-outbox.ts';

/** How the ledger stands at present, as far as the caller may see. */
export interface Vitals {
  readonly now: Instant;
  readonly watchdogSeenAt: Instant | null;
  readonly lastOutage: Outage | undefined;
  readonly firstUnwrittenDeadline: Instant | null;
  readonly undecided: Tally;
  readonly incidents: { readonly open: number; readonly acknowledged: number };
  readonly heldCohorts: ReadonlyMap<string, HeldCohorts>;
  readonly channels: readonly Channel[];
  readonly outboxes: ReadonlyMap<string, Outbox>;
  readonly jobs: readonly JobVitals[];
}

/** One statement at a time, so that it never takes more than one of the pool's connections. */
export async function readVitals(call: Call): Promise<Vitals> {
  const { ledger, caller } = call;
  const { db } = ledger;
  const now = ledger.now();
  return {
    now,
    watchdogSeenAt: await ledger.watchdogSeenAt(),
    lastOutage: (await readOutages(call, { first: 1 })).edges[0]?.node,
    firstUnwrittenDeadline: await firstUnwrittenDeadline(db, caller.jobs),
    undecided: await tallyUndecided(db, caller.jobs, now),
    incidents: await countOpenIncidents(db, caller.jobs),
    heldCohorts: await countHeldCohorts(db, caller.jobs),
    channels: await readChannels(call),
    outboxes: await tallyOutboxes(db, caller.jobs),
    jobs: await jobVitals(db, caller.jobs),
  };
}
