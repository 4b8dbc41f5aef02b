// A message says which targets have not confirmed a change. A working target needs a second or two,
// so without a short wait nearly every message would say "pending", and nothing would correct it.
import type { Delivery } from '../../domain/outbox/delivery.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { oldestSince, WAIT_FOR_TARGET_MS } from '../../domain/targets/enforcement.ts';
import { isTargetAlive } from '../../domain/targets/target.ts';
import { unconfirmedCohorts } from '../../store/queries/targets/changes.ts';
import { notifications, targets } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';

const isRecent = (time: Instant, now: Instant): boolean => now - time < WAIT_FOR_TARGET_MS;

/** A target that is failing, has no watchdog or is already late is not expected to confirm soon. */
async function experimentsAboutToConfirm(db: Reader, now: Instant): Promise<Set<string>> {
  const experiments = new Set<string>();
  for (const target of await db.all(targets, {})) {
    if (target.lastError !== null || !isTargetAlive(target, now)) continue;
    const unconfirmed = await unconfirmedCohorts(db, target, now);
    if (!isRecent(oldestSince(unconfirmed), now)) continue;
    for (const { experiment } of unconfirmed) experiments.add(experiment);
  }
  return experiments;
}

/** Leaves out the new deliveries about an experiment in which a target is about to confirm a change. */
export async function withoutThoseWaitingForTargets(
  db: Reader,
  due: Delivery[],
  now: Instant,
): Promise<Delivery[]> {
  const isNew = ({ tries, createdAt }: Delivery): boolean =>
    tries === 0 && isRecent(createdAt, now);
  if (!due.some(isNew)) return due;
  const experiments = await experimentsAboutToConfirm(db, now);
  if (experiments.size === 0) return due;

  const ready = due.map(async (delivery) => {
    if (!isNew(delivery)) return delivery;
    const { incident, cohort, resume } = await db.require(notifications, { seq: delivery.seq });
    const experiment = (incident ?? cohort ?? resume)?.experiment;
    return experiment && experiments.has(experiment) ? [] : delivery;
  });
  return (await Promise.all(ready)).flat();
}
