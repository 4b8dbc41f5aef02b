import type { Channel } from '../../domain/channel.ts';
import { ALONE_AFTER, type Incident } from '../../domain/incident.ts';
import type { Instant } from '../../domain/instant.ts';
import type { Reader } from '../reader.ts';
import { incidents } from '../tables.ts';
import { allOf, inScope, OPEN, select } from './conditions.ts';

/** Those of the jobs that have a breach with no decision, written or not. */
export async function jobsWithUndecided(
  db: Reader,
  jobs: readonly string[],
  now: Instant,
): Promise<Set<string>> {
  const rows = await db.sql<{ name: string }>(
    `select name from jobs j where name in (?) and (next_deadline <= ?
       or exists (select 1 from backlogs where job = j.name)
       or exists (select 1 from runs where job = j.name and ${OPEN} and deadline <= ?))`,
    [jobs, now, now],
  );
  return new Set(rows.map(({ name }) => name));
}

/** Those that wait for a review, and those that have hidden behind an outage for long enough. */
export const incidentsToReview = async (
  db: Reader,
  now: Instant,
  limit: number,
): Promise<Incident[]> => [
  ...(await select(db, incidents, ['review_from <= ?', now], 'review_by', limit)),
  ...(await select(
    db,
    incidents,
    [
      'resolved_at is null and announced_at is null and review_from is null and opened_at <= ?',
      now - ALONE_AFTER,
    ],
    'opened_at',
    limit,
  )),
];

/** Open incidents of which the channel has heard, but not lately, and with nothing on its way. */
export function incidentsToRemindOf(
  db: Reader,
  { name, remindEvery, remindAlways }: Channel,
  { now, except }: { now: Instant; except: readonly string[] },
  limit: number,
): Promise<Incident[]> {
  const [excepted, ...patterns] = allOf(inScope('job', except));
  const sentTo = `select 1 from deliveries where thread = 'incident/' || incidents.id and channel = ?`;
  return select(
    db,
    incidents,
    allOf(
      ['resolved_at is null and not has_news'],
      !remindAlways && ['acknowledgement is null'],
      [`not ${excepted}`, ...patterns],
      [`exists (${sentTo})`, name],
      [
        `not exists (${sentTo} and (state = 'PENDING' or ended_at > ?))`,
        name,
        now - (remindEvery ?? 0),
      ],
    ),
    'id',
    limit,
  );
}
