import type { WindowTallyFragment } from '../generated/graphql.ts';
import { number } from '../text/numbers.ts';
import { HEALTH, type Look, PARTLY_EXCUSED } from './looks.ts';

type Tally = WindowTallyFragment['health'];

const WORST_FIRST: readonly (readonly [keyof Tally, Look])[] = [
  ['overdue', HEALTH.OVERDUE],
  ['late', HEALTH.LATE],
  ['pending', HEALTH.PENDING],
  ['onTime', HEALTH.ON_TIME],
  ['excused', HEALTH.EXCUSED],
];

/** A window looks like its worst run. Two of three on time is not shown as a success. */
export function lookOfTally(tally: Tally): Look {
  const worst = WORST_FIRST.find(([name]) => tally[name] > 0)?.[1] ?? HEALTH.PENDING;
  return worst === HEALTH.ON_TIME && tally.excused > 0 ? PARTLY_EXCUSED : worst;
}

export const WINDOW_LOOKS: readonly Look[] = [...Object.values(HEALTH), PARTLY_EXCUSED];

export const describeTally = (tally: Tally): string =>
  WORST_FIRST.filter(([name]) => tally[name] > 0)
    .map(([name, { label }]) => `${number(tally[name])} ${label.toLowerCase()}`)
    .join(', ');
