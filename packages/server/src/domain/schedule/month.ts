import { DAY } from './time.ts';

export interface Month {
  /** 0 for January. */
  index: number;
  start: number;
  end: number;
  /** Months of one length that begin on one weekday share a shape, from 0 to 27. */
  shape: number;
}

export function monthAt(time: number): Month {
  const date = new Date(time);
  const index = date.getUTCMonth();
  const start = Date.UTC(date.getUTCFullYear(), index);
  const end = Date.UTC(date.getUTCFullYear(), index + 1);
  return { index, start, end, shape: ((end - start) / DAY - 28) * 7 + new Date(start).getUTCDay() };
}

/** Every month that a calendar can show: 28 years hold them all. */
export const ALL_MONTHS = Array.from({ length: 28 * 12 }, (_, n) => monthAt(Date.UTC(2001, n)));
