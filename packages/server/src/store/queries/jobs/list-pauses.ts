import type { Pause } from '../../../domain/jobs/pause.ts';
import type { Instant } from '../../../domain/shared/instant.ts';
import { pauses } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';

/**
 * Cancelled pauses need no filter here, because cancelling a pause also ends it. Every gate reads
 * these, and `find` would take longer to build the statement than the database does to run it.
 */
export const currentAndPlannedPauses = (db: Reader, now: Instant): Promise<Pause[]> =>
  db.rows(pauses, 'select * from pauses where ends_at is null or ends_at > ?', [now]);
