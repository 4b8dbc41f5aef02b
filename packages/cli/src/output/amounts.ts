import { formatDuration } from '@runledger/duration';

const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export const amount = (number: number): string => NUMBER.format(number);

export const counted = (number: number, one: string, many = `${one}s`): string =>
  `${amount(number)} ${number === 1 ? one : many}`;

/** Cut and not rounded, so that a miss never shows as 100%, or as a target that was met. */
export const percent = (share: number, digits = 3): string =>
  `${Math.floor(Number((share * 10 ** (digits + 2)).toFixed(6))) / 10 ** digits}%`;

/** To the millisecond below ten seconds, and to the second from there on. */
export function span(milliseconds: number): string {
  const length = Math.abs(milliseconds);
  const sign = milliseconds < 0 ? '-' : '';
  if (length < 1000) return sign + formatDuration(length);
  if (length < 10_000) return `${sign}${Math.round(length) / 1000}s`;
  return sign + formatDuration(Math.round(length / 1000) * 1000);
}

export const between = (from: string, to: string): number => Date.parse(to) - Date.parse(from);

export const countsInWords = (counts: Record<string, number> | null): string | null =>
  counts &&
  Object.entries(counts)
    .map((count) => count.join('='))
    .join(', ');
