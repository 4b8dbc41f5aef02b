import { parseDuration } from '@runledger/duration';
import type { Zone } from '../state/preferences.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = [
  ['d', DAY],
  ['h', HOUR],
  ['m', MINUTE],
  ['s', 1000],
] as const;

/** A length of time in its two largest units, such as `4m 12s`. The sign is dropped. */
export function span(milliseconds: number): string {
  const length = Math.round(Math.abs(milliseconds));
  if (length < 1000) return length === 0 ? '0s' : `${length}ms`;
  if (length < 10_000) return `${Math.floor(length / 100) / 10}s`;
  return UNITS.map(([symbol, size], index) => ({
    symbol,
    size,
    count: Math.floor((length % (UNITS[index - 1]?.[1] ?? Infinity)) / size),
  }))
    .filter(({ size }) => size <= length)
    .slice(0, 2)
    .filter(({ count }) => count > 0)
    .map(({ count, symbol }) => `${count}${symbol}`)
    .join(' ');
}

export const spanOf = (duration: string): string => span(parseDuration(duration));

/** `12m ago` or `in 40s`. */
export function age(instant: number, now: number): string {
  const distance = Math.abs(now - instant);
  if (distance < 1000) return 'now';
  const step = distance < MINUTE ? 1000 : MINUTE;
  const text = span(Math.floor(distance / step) * step);
  return instant < now ? `${text} ago` : `in ${text}`;
}

const DATE = { month: 'short', day: 'numeric' } as const;
const MINUTES = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const SECONDS = { ...MINUTES, second: '2-digit' } as const;

const STYLES = {
  date: DATE,
  minutes: MINUTES,
  seconds: SECONDS,
  dateMinutes: { ...DATE, ...MINUTES },
  dateSeconds: { ...DATE, ...SECONDS },
  full: { year: 'numeric', ...DATE, ...SECONDS, timeZoneName: 'short' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof STYLES;

const formats = new Map<string, Intl.DateTimeFormat>();

/** Without a style: the date and time, with the seconds unless they are zero. */
export function formatTime(at: string | number, zone: Zone, style?: TimeStyle): string {
  const date = new Date(at);
  const chosen = style ?? (date.getUTCSeconds() === 0 ? 'dateMinutes' : 'dateSeconds');
  const key = `${zone} ${chosen}`;
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat('en-GB', {
      ...STYLES[chosen],
      timeZone: zone === 'utc' ? 'UTC' : undefined,
    });
  formats.set(key, format);
  return format.format(date);
}

export const iso = (instant: number): string => new Date(instant).toISOString();
