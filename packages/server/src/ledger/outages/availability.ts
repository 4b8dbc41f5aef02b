// How the ledger knows when it could not take reports. docs/outages.md has the limits.
//
// A server that accepts requests is listed in `head.servers` with a watermark: the time up to which
// it is known to have been available. Each of its transactions advances that watermark, and an idle
// server commits one as a heartbeat. Every transaction begins by turning gaps into outages, so no
// lease lapses and no breach is decided before they are on record.
//
// 1. A watermark over two seconds old is a gap, whichever server finds it. A stalled server cannot
//    be told from a killed one, so the gap lasts until the server writes again, is replaced at its
//    address, or expires. One that wakes after that records the whole gap itself. A breach is
//    not due until the other servers' watermarks have passed its deadline or become gaps.
// 2. A server that stops cleanly leaves the list. Any time with no available server on the list is
//    a gap, however short.
// 3. A commit is no evidence for the reports that the server was delaying or refusing at the time.
//    Those periods are outages too, but refusing or deferring one key affects only the jobs that it covers.
//
// Watchdogs have one watermark between them, for the route to the servers: see `check-in.ts`.

import { randomUUID } from 'node:crypto';
import type { Scope } from '../../domain/access/access.ts';
import {
  type Outage,
  type OutageCause,
  OUTAGE_THRESHOLD_MS,
  SERVER_EXPIRY_MS,
  type ServerWatermark,
} from '../../domain/outages/outage.ts';
import type { Instant } from '../../domain/shared/instant.ts';
import type { Store } from '../../store/store.ts';
import type { Head } from '../../store/tables/index.ts';
import type { Transaction } from '../../store/unit-of-work/transaction.ts';
import { recordOutage } from './record-outage.ts';

/**
 * An outage that is still going on is recorded this far ahead, so that it always covers the present
 * without being written in every transaction. A refused worker is told to wait as long.
 */
const RECORD_AHEAD_MS = 1000;

const recordGap = (tx: Transaction, startedAt: Instant, endedAt = tx.now): Promise<void> =>
  recordOutage(tx, { startedAt, endedAt, cause: 'NO_HEARTBEAT', jobs: null });

export class Availability {
  private readonly id = randomUUID();
  /** Set while this server accepts requests. */
  private address: string | undefined;
  /** The latest outage of each cause and scope, and which of those are on record. */
  private readonly ongoing = new Map<string, Outage>();
  private readonly recorded = new WeakSet<Outage>();
  private recording: Outage[] = [];

  constructor(private readonly store: Store) {
    store.on('commit', () => this.recording.forEach((outage) => this.recorded.add(outage)));
    // A nearly full disk may accept a heartbeat but not a report.
    store.on('diskError', () => this.onRefused('DISK_ERROR', null));
  }

  /** @param address Where this server listens. Servers that run at the same time never share one. */
  async join(address: string): Promise<void> {
    await this.store.write({
      apply: async (tx) => {
        const servers = tx.head.servers?.filter((server) => server.address !== address) ?? [];
        if (servers.length === 0) await this.recordDowntime(tx, tx.now);
        tx.updateHead({ servers: [...servers, { id: this.id, address, availableUntil: tx.now }] });
      },
    });
    this.address = address;
  }

  /** If this write fails, the other servers treat this one as killed. */
  leave(): void {
    if (this.address === undefined) return;
    this.address = undefined;
    const apply = (tx: Transaction): Promise<void> => {
      tx.updateHead({ servers: this.otherServers(tx.head) });
      return Promise.resolve();
    };
    this.store.write({ apply, urgent: true }).catch(() => undefined);
  }

  /** The outage starts before now, because a report sent in time may be read after its deadline. */
  onRefused(cause: OutageCause, jobs: Scope): void {
    this.markOngoing(cause, jobs, this.store.now() - OUTAGE_THRESHOLD_MS);
  }

  /** Up to when every other server is known to have been available, or in an outage. */
  knownUntil(now: Instant): Instant {
    const watermarks = this.otherServers(this.store.head).map((each) => each.availableUntil);
    return Math.min(now, ...watermarks.filter((time) => now - time <= OUTAGE_THRESHOLD_MS));
  }

  async onBegin(tx: Transaction): Promise<void> {
    const { now, clock, head } = tx;
    tx.updateHead({ heartbeatAt: now });
    if (head.servers === null) return;
    // While the ledger's time has stopped, open windows may miss their reports.
    if (now - clock > OUTAGE_THRESHOLD_MS) await recordGap(tx, now);

    const isOld = (time: Instant): boolean => now - time > OUTAGE_THRESHOLD_MS;
    const { id, address, store } = this;
    const own =
      head.servers.find((server) => server.id === id) ??
      (address === undefined ? undefined : { id, address, availableUntil: store.committedAt });
    const others = this.otherServers(head);
    const servers: ServerWatermark[] = own ? [{ ...own, availableUntil: now }] : [];

    if (own && isOld(own.availableUntil)) await recordGap(tx, own.availableUntil);
    if (!own && others.every(({ availableUntil }) => isOld(availableUntil))) {
      await this.recordDowntime(tx, head.heartbeatAt ?? now);
      others.length = 0;
    }
    for (const server of others) {
      const since = server.availableUntil;
      if (now - since > SERVER_EXPIRY_MS) await recordGap(tx, since, since + SERVER_EXPIRY_MS);
      else {
        servers.push(server);
        if (isOld(since)) this.markOngoing('NO_HEARTBEAT', null, since, now);
      }
    }
    tx.updateHead({ servers });

    for (const { jobs, since } of store.writeWaits) {
      // A decision can overtake a key's deferred reports, so any wait of theirs is an outage.
      if (jobs || isOld(since)) this.markOngoing('OVERLOADED', jobs, since, now);
    }
    this.recording = [...this.ongoing.values()].filter((outage) => !this.recorded.has(outage));
    for (const outage of this.recording) {
      // It lies in the future if the clock has been corrected since.
      const endedAt = Math.min(outage.endedAt, now + RECORD_AHEAD_MS);
      if (outage.startedAt <= now) await recordOutage(tx, { ...outage, endedAt });
    }
  }

  private otherServers({ servers }: Head): ServerWatermark[] {
    return servers?.filter(({ id }) => id !== this.id) ?? [];
  }

  /** Records that no server has been available since the time given, or an earlier watermark. */
  private async recordDowntime(tx: Transaction, since: Instant): Promise<void> {
    const watermarks = tx.head.servers?.map(({ availableUntil }) => availableUntil);
    if (watermarks) await recordGap(tx, Math.min(since, ...watermarks));
  }

  private markOngoing(
    cause: OutageCause,
    jobs: Scope,
    since: Instant,
    now = this.store.now(),
  ): void {
    const key = `${cause} ${String(jobs)}`;
    const last = this.ongoing.get(key);
    if (last && last.startedAt <= since && now < last.endedAt) return;
    const startedAt = last && !this.recorded.has(last) ? Math.min(last.startedAt, since) : since;
    this.ongoing.set(key, { cause, jobs, startedAt, endedAt: now + RECORD_AHEAD_MS });
  }
}
