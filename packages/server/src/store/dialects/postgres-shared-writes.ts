// The SQL of a transaction without the exclusive lock. `unit-of-work/shared-transaction.ts` has the model.
import type { LedgerEvent } from '../../domain/event.ts';
import type { ServerWatermark } from '../../domain/outages/outage.ts';
import { events, type Head } from '../tables/index.ts';
import type { Statement } from './bulk-sql.ts';
import type { Send } from './dialect.ts';
import { POSTGRES_BULK } from './postgres-bulk.ts';
import { BEGIN, SHARED_LOCK } from './postgres-lock.ts';

export interface SharedWrites {
  /** Resolves to a snapshot, which says what had been committed before the first read. */
  begin(send: Send): Promise<string>;
  /** Records that the transaction, which has the exclusive lock, writes to these cohorts. */
  claim(cohorts: readonly string[]): Statement;
  /**
   * Begins the commit. It takes the shared lock and locks the cohorts, and fails if one of them or
   * the context has changed since the snapshot.
   */
  validate(snapshot: string, stored: Head, cohorts: readonly string[]): Statement[];
  /**
   * Locks the head, adds the transaction's changes to it, and inserts its events after all others.
   * @param batches The events, numbered as if nothing else had been committed since `stored`.
   */
  append(stored: Head, changed: Head, batches: readonly (readonly LedgerEvent[])[]): Statement[];
}

const CLAIM_SQL = `
  insert into cohort_writes (cohort, transaction_id) select unnest(?::text[]), txid_current()
  on conflict (cohort) do update set transaction_id = excluded.transaction_id`;

/** `last_event` is lower than it was if a failover has lost some commits. */
const VALIDATE_SQL = `
  with claimed as (${CLAIM_SQL}
    where txid_visible_in_snapshot(cohort_writes.transaction_id, ?::txid_snapshot) returning 1)
  select require_unchanged(
    (select count(*) from claimed) = ? and context_version = ? and last_event >= ?)
  from head`;

const UPDATE_HEAD_SQL = `
  update head set last_event = last_event + ?, heartbeat_at = greatest(heartbeat_at, ?),
    data_version = coalesce(?, data_version), worker_clock = coalesce(?::json, worker_clock),
    servers = (select coalesce(json_agg(coalesce(?::json -> (server ->> 'id'), server)), '[]')
      from json_array_elements(servers) server)`;

const changedWatermarks = (stored: Head, changed: Head): Record<string, ServerWatermark> =>
  Object.fromEntries(
    (changed.servers ?? []).flatMap((server) =>
      stored.servers?.includes(server) ? [] : [[server.id, server]],
    ),
  );

export const sharedWrites = (readClock: (send: Send) => Promise<void>): SharedWrites => ({
  async begin(send) {
    const [[row]] = await Promise.all([
      send({ sql: 'select txid_current_snapshot()::text as snapshot' }),
      readClock(send),
    ]);
    return (row as { snapshot: string }).snapshot;
  },

  claim: (cohorts) => ({ sql: CLAIM_SQL, bindings: [cohorts] }),

  validate: (snapshot, { contextVersion, lastEvent }, cohorts) => [
    BEGIN,
    SHARED_LOCK,
    { sql: VALIDATE_SQL, bindings: [cohorts, snapshot, cohorts.length, contextVersion, lastEvent] },
  ],

  append: (stored, changed, batches) => [
    {
      sql: UPDATE_HEAD_SQL,
      bindings: [
        changed.lastEvent - stored.lastEvent,
        changed.heartbeatAt,
        changed.dataVersion === stored.dataVersion ? null : changed.dataVersion,
        changed.workerClock === stored.workerClock ? null : JSON.stringify(changed.workerClock),
        JSON.stringify(changedWatermarks(stored, changed)),
      ],
    },
    ...batches.map((batch) =>
      POSTGRES_BULK.insert(
        events,
        batch.map((event) => ({ ...event, seq: event.seq - changed.lastEvent })),
        '',
        { seq: 'seq + (select last_event from head)', at: '(select heartbeat_at from head)' },
      ),
    ),
  ],
});
