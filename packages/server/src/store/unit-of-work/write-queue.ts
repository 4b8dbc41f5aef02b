import type { Scope } from '../../domain/access/access.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import { groupBy } from './reader.ts';

/** Leaves the other writes time to commit before their own wait becomes an outage. */
const DEFER_AFTER_MS = 750;

export interface Queued {
  /** Puts it at the front of the queue. Use it only for a write that may safely overtake any other. */
  readonly urgent?: boolean;
  readonly queuedAt?: Instant;
  /** For a report: the jobs of its key. */
  readonly jobs?: Scope;
}

/** How long the writes that are not deferred have waited, or the deferred reports for `jobs`. */
export interface Wait {
  readonly jobs: Scope;
  readonly since: Instant;
}

const laneOf = ({ jobs }: Queued): string => jobs?.join() ?? '';

/**
 * Keeps writes in order of arrival, with one exception. If the queue falls behind, and most of it is
 * from a key that is limited to some jobs, that key's reports are deferred: all other writes overtake
 * them until none is left. The caller must treat that as an outage for those jobs.
 */
export class WriteQueue<Write extends Queued> {
  private waiting: Write[] = [];
  private readonly urgent: Write[] = [];
  private deferredLanes = new Set<string>();

  get length(): number {
    return this.waiting.length + this.urgent.length;
  }

  get waits(): Wait[] {
    const isDeferred = (write: Write): boolean => this.deferredLanes.has(laneOf(write));
    const timed = this.waiting.filter(({ queuedAt }) => queuedAt !== undefined);
    return [...groupBy(timed, (write) => (isDeferred(write) ? laneOf(write) : '')).values()].map(
      ([oldest]) => ({
        jobs: isDeferred(oldest) ? (oldest.jobs ?? null) : null,
        since: oldest.queuedAt as Instant,
      }),
    );
  }

  add(write: Write): void {
    (write.urgent ? this.urgent : this.waiting).push(write);
  }

  /** Returns the next writes. They stay in the queue until `remove` is called. */
  peek(count: number, now: Instant): Write[] {
    const isBehind = now - (this.waiting[0]?.queuedAt ?? now) > DEFER_AFTER_MS;
    if (isBehind || this.deferredLanes.size > 0) this.reorder(now);
    this.waiting.unshift(...this.urgent.splice(0));
    return this.waiting.slice(0, count);
  }

  remove(count: number): Write[] {
    return this.waiting.splice(0, count);
  }

  private reorder(now: Instant): void {
    const lanes = groupBy(this.waiting, laneOf);
    const deferred = new Set([...this.deferredLanes].filter((lane) => lanes.has(lane)));
    const others = (): Write[] => this.waiting.filter((write) => !deferred.has(laneOf(write)));

    if (others().some(({ queuedAt = now }) => now - queuedAt > DEFER_AFTER_MS)) {
      const candidates = [...lanes].filter(([lane]) => !deferred.has(lane));
      const [busiest] = candidates.reduce((a, b) => (b[1].length > a[1].length ? b : a));
      if (busiest !== '') deferred.add(busiest);
    }
    this.waiting = [...others(), ...this.waiting.filter((write) => deferred.has(laneOf(write)))];
    this.deferredLanes = deferred;
  }
}
