import type { ChannelsQuery } from '../generated/graphql.ts';
import { inUtc } from './time.ts';

export const NO_CHANNEL = 'No channel is registered, so nobody hears of an incident.';

export function checkInWords({ watchdogSeenAt, watchdogAlive }: ChannelsQuery['status']): string {
  if (!watchdogSeenAt) return 'No watchdog has checked in. Start one with "runledger watch".';
  const verdict = watchdogAlive ? 'A watchdog is alive' : 'No watchdog is alive';
  return `${verdict}: the last check-in was at ${inUtc(watchdogSeenAt)}.`;
}
