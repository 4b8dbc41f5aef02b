// Shares reads among requests, without ever giving a stale answer.
//
// An answer depends on the data, on the time, and on whether the time has stopped. Every request
// first learns the data's version, by a read that begins after it has arrived. An answer is reused
// only if it was computed at that version or a later one, and only until the first instant at which
// time alone could change it. Otherwise the request shares the next computation to begin.
import { LRUCache } from 'lru-cache';
import type { Instant } from '../../domain/shared/instant.ts';
import { describeStandstill } from '../../domain/status/standstill.ts';
import type { Store } from '../../store/store.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import { shareNextRun } from './share-next-run.ts';

/** All sizes in this file are estimates of memory use, in bytes. */
const MAX_BYTES = 24 * 2 ** 20;
const ENTRY_BYTES = 500;

/** Everything that a computation may depend on. */
export class Reading {
  /** The first instant at which the passing of time could change the answer. */
  expiresAt: Instant = Infinity;

  constructor(
    readonly db: Reader,
    readonly now: Instant,
    /** Set while the ledger's time has stopped. It says why. */
    readonly standstill: string | undefined,
  ) {}

  expireBy(instant: Instant): void {
    this.expiresAt = Math.min(this.expiresAt, instant);
  }
}

/** A question about several items, whose answers are computed together and kept one by one. */
export interface CachedQuery<Answer> {
  /** Queries with the same name must compute the same answers, whoever asks. */
  readonly name: string;
  /** Resolves to one answer for each item, in order. */
  compute(reading: Reading, items: readonly string[]): Promise<readonly Answer[]>;
  sizeOf(answer: Answer): number;
}

interface Entry {
  readonly answer: unknown;
  readonly computedAt: Instant;
  readonly expiresAt: Instant;
}

type Source = Pick<Store, 'db' | 'shared' | 'head' | 'refresh' | 'now' | 'clockBehindBy'>;

export class ReadCache {
  private readonly entries = new LRUCache<string, Entry>({ maxSize: MAX_BYTES });
  private readonly shareRefresh = shareNextRun<null, unknown>();
  private readonly shareComputation = shareNextRun<string, Map<string, unknown>>();
  /** What the entries were computed from. It is replaced, and they are dropped, when it changes. */
  private basis: { readonly dataVersion?: string; readonly standstill?: string } = {};

  constructor(private readonly store: Source) {}

  async read<Answer>(query: CachedQuery<Answer>, item = ''): Promise<Answer> {
    await this.catchUp();
    const entry = this.currentEntry(query, item);
    if (entry) return entry.answer as Answer;
    const answers = await this.shareComputation(query.name, item, (items) =>
      this.answerAll(query, items),
    );
    return answers.get(item) as Answer;
  }

  /** A server that is the only writer knows the current version without asking. */
  private catchUp(): Promise<unknown> | undefined {
    if (this.store.shared) {
      return this.shareRefresh('', null, async () =>
        this.updateBasis((await this.store.refresh()).dataVersion),
      );
    }
    this.updateBasis(this.store.head.dataVersion);
    return undefined;
  }

  private updateBasis(dataVersion: string): void {
    const standstill = describeStandstill(this.store.clockBehindBy);
    if (dataVersion === this.basis.dataVersion && standstill === this.basis.standstill) return;
    this.basis = { dataVersion, standstill };
    this.entries.clear();
  }

  private currentEntry({ name }: CachedQuery<unknown>, item: string): Entry | undefined {
    const entry = this.entries.get(`${name}\n${item}`);
    const now = this.store.now();
    return entry && entry.computedAt <= now && now < entry.expiresAt ? entry : undefined;
  }

  private async answerAll<Answer>(
    query: CachedQuery<Answer>,
    items: ReadonlySet<string>,
  ): Promise<Map<string, unknown>> {
    const answers = new Map<string, unknown>();
    const missing: string[] = [];
    // The computation that these requests waited for may have answered some of them.
    for (const item of items) {
      const entry = this.currentEntry(query, item);
      if (entry) answers.set(item, entry.answer);
      else missing.push(item);
    }
    if (missing.length === 0) return answers;

    const { basis } = this;
    const reading = new Reading(this.store.db, this.store.now(), basis.standstill);
    const computed = await query.compute(reading, missing);
    for (const [index, item] of missing.entries()) {
      const answer = computed[index] as Answer;
      answers.set(item, answer);
      if (basis !== this.basis) continue;
      const key = `${query.name}\n${item}`;
      const entry = { answer, computedAt: reading.now, expiresAt: reading.expiresAt };
      this.entries.set(key, entry, { size: ENTRY_BYTES + 2 * key.length + query.sizeOf(answer) });
    }
    return answers;
  }
}
