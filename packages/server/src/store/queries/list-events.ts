import type { EventFilter, LedgerEvent } from '../../domain/event.ts';
import { EVENT } from '../tables/codes.ts';
import { events } from '../tables/index.ts';
import type { Reader } from '../unit-of-work/reader.ts';
import { allOf, oneOf, select } from './shared/conditions.ts';
import { isNamed, KEY_OF_RUN, partsOf, RUN_KEY } from './shared/keys.ts';

/** The first events in (after, through]. */
export const listEvents = (
  db: Reader,
  filter: EventFilter,
  { after, through }: { after: number; through: number },
  limit: number,
): Promise<LedgerEvent[]> =>
  select(
    db,
    events,
    allOf(
      ['seq > ? and seq <= ?', after, through],
      oneOf(
        'type',
        filter.types?.map((type) => EVENT[type]),
      ),
      isNamed('job_id', filter.job),
      isNamed('experiment_id', filter.experiment),
      filter.runId != null && [`(${RUN_KEY}) = (${KEY_OF_RUN})`, ...partsOf(filter.runId)],
    ),
    'seq',
    limit,
  );
