import type { DeliveryFragment } from '../generated/graphql.ts';
import { table } from './table.ts';
import { inUtc } from './time.ts';

export const deliveryTable = (deliveries: DeliveryFragment[], none: string): string[] =>
  table(
    deliveries,
    {
      CHANNEL: ({ channel }) => channel,
      MESSAGE: ({ notification }) => notification.type,
      QUEUED: ({ createdAt }) => inUtc(createdAt),
      STATE: ({ state }) => state,
      TRIES: ({ tries }) => tries,
      'NEXT TRY': ({ nextTryAt }) => inUtc(nextTryAt),
      'LAST ERROR': ({ lastError }) => lastError,
    },
    none,
  );
