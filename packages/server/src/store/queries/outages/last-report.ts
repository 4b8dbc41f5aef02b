import type { Instant } from '../../../domain/shared/instant.ts';
import { EVENT } from '../../tables/codes.ts';
import { events } from '../../tables/index.ts';
import type { Reader } from '../../unit-of-work/reader.ts';
import { select } from '../shared/conditions.ts';

/**
 * Each type is queried separately, so that its last event is read from the end of the index by
 * type.
 */
const REPORT_EVENT_TYPES = ['RUN_STARTED', 'RUN_SUCCEEDED', 'RUN_FAILED'] as const;

/** When the last report at or before `time` was recorded, or 0 if there is none. */
export async function lastReportTime(db: Reader, time: Instant): Promise<Instant> {
  let last = 0;
  for (const type of REPORT_EVENT_TYPES) {
    const [event] = await select(
      db,
      events,
      ['type = ? and at <= ?', EVENT[type], time],
      'seq desc',
      1,
    );
    last = Math.max(last, event?.at ?? 0);
  }
  return last;
}
