import type { Outage } from '../../../domain/outages/outage.ts';
import { outages } from '../../tables/ledger.ts';
import type { Reader } from '../../unit-of-work/reader.ts';

/** Those of the whole ledger, newest first. */
export const outagesLongerThan = (db: Reader, milliseconds: number): Promise<Outage[]> =>
  db.rows(
    outages,
    'select * from outages where jobs is null and ended_at - started_at > ? order by started_at desc',
    [milliseconds],
  );
