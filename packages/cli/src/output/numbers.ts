import { formatDuration } from '@runledger/duration';

/** Created on first use, because loading the locale's data slows down every command's start. */
let numberFormat: Intl.NumberFormat | undefined;

export const formatNumber = (number: number): string =>
  (numberFormat ??= new Intl.NumberFormat('en', { maximumFractionDigits: 2 })).format(number);

export const pluralise = (number: number, singular: string, plural = `${singular}s`): string =>
  `${formatNumber(number)} ${number === 1 ? singular : plural}`;

/**
 * Rounds down, so that a ratio with a miss never shows as 100%, or as meeting a target that it
 * missed.
 */
export const formatPercent = (share: number, digits = 3): string =>
  `${Math.floor(Number((share * 10 ** (digits + 2)).toFixed(6))) / 10 ** digits}%`;

/** Formats a duration to the millisecond below ten seconds, and to the second from there on. */
export function formatElapsed(milliseconds: number): string {
  const length = Math.abs(milliseconds);
  const sign = milliseconds < 0 ? '-' : '';
  if (length < 1000) return sign + formatDuration(length);
  if (length < 10_000) return `${sign}${Math.round(length) / 1000}s`;
  return sign + formatDuration(Math.round(length / 1000) * 1000);
}

export const msBetween = (from: string, to: string): number => Date.parse(to) - Date.parse(from);

export const formatCounts = (counts: Record<string, number> | null): string | null =>
  counts &&
  Object.entries(counts)
    .map((count) => count.join('='))
    .join(', ');
