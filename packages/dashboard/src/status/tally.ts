import type { WindowTallyFragment } from '../generated/graphql.ts';
import { number } from '../text/numbers.ts';
import { HEALTH, type Look } from './looks.ts';

type Tally = WindowTallyFragment['health'];

const WORST_FIRST: readonly (readonly [keyof Tally, Look])[] = [
  ['overdue', HEALTH.OVERDUE],
  ['late', HEALTH.LATE],
  ['pending', HEALTH.PENDING],
  ['onTime', HEALTH.ON_TIME],
  ['excused', HEALTH.EXCUSED],
];

/** A window looks like its worst run. */
export const lookOfTally = (tally: Tally): Look =>
  WORST_FIRST.find(([name]) => tally[name] > 0)?.[1] ?? HEALTH.PENDING;

export const describeTally = (tally: Tally): string =>
  WORST_FIRST.filter(([name]) => tally[name] > 0)
    .map(([name, { label }]) => `${number(tally[name])} ${label.toLowerCase()}`)
    .join(', ');
