export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Windows lie in [0, END_OF_TIME): the years that ISO 8601 writes with four digits. */
export const END_OF_TIME = Date.UTC(10_000, 0, 1);

/** The least whole millisecond after the instant, kept within [0, END_OF_TIME]. */
export const justAfter = (instant: number): number => withinTime(Math.floor(instant) + 1);

/** The least whole millisecond not before the instant, kept within [0, END_OF_TIME]. */
export const notBefore = (instant: number): number => withinTime(Math.ceil(instant));

const withinTime = (instant: number): number => Math.min(Math.max(instant, 0), END_OF_TIME);
