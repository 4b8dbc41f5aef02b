import { useNow } from '../../state/clock.ts';
import { useParam } from '../../state/use-param.ts';
import { DAY, HOUR, iso } from '../../text/time.ts';

export const RANGES = [
  ['1d', '1 day'],
  ['7d', '7 days'],
  ['', '30 days'],
] as const;

/** Where the range of a job's figures begins. It moves once an hour. */
export function useRangeStart(): string {
  const range = useParam('range');
  const days = range === '1d' ? 1 : range === '7d' ? 7 : 30;
  return iso(useNow(HOUR) - days * DAY);
}
