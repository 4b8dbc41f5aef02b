import { EventsDocument, type EventsSubscription, type EventType } from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { follow, type FollowOptions } from './follow.ts';

/** Every filter that is given must match. */
export interface EventsOptions extends FollowOptions {
  /** Any of these. Default: all. */
  types?: readonly EventType[] | undefined;
  job?: string | undefined;
  experiment?: string | undefined;
}

export type LedgerEvent = EventsSubscription['events'];

export function events(
  connection: Connection,
  { types, job, experiment, ...options }: EventsOptions = {},
): AsyncGenerator<LedgerEvent, void> {
  const filter = { types: types && [...types], job, experiment };
  return follow(
    connection,
    {
      name: 'events',
      document: EventsDocument,
      variablesAfter: (after) => ({ filter, after }),
      itemOf: (result) => result.events,
    },
    options,
  );
}
