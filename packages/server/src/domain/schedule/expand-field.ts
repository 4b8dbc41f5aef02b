/**
 * Asks croner what one field selects. Only the answer is kept: a croner pattern holds a table of
 * 10,000 years, too much to keep for each job, and jobs share far more fields than expressions.
 */
import { Cron, CronPattern } from 'croner';
import { LRUCache } from 'lru-cache';

import { type FieldName, fieldsFrom, joinFields, RANGES } from './fields.ts';
import { ALL_MONTHS } from './month.ts';
import { DAY } from './time.ts';

/** For each shape of month, its selected days: bit 0 is the 1st. */
export type DayMasks = readonly number[];

const ONE_OF_EACH_SHAPE = [...new Map(ALL_MONTHS.map((month) => [month.shape, month])).values()];

const alone = (name: FieldName, text: string): string =>
  joinFields(fieldsFrom((other) => (other === name ? text : '*')));

const values = new LRUCache<string, readonly number[]>({ max: 5000 });
const masks = new LRUCache<string, DayMasks>({ max: 5000 });

/** The plain values of a field, ascending. Terms with `L`, `W` or `#` are not for this. */
export function valuesOf(name: FieldName, text: string): readonly number[] {
  return remember(values, `${name} ${text}`, () => {
    const flags = new CronPattern(alone(name, text))[name === 'weekday' ? 'dayOfWeek' : name];
    return flags.flatMap((flag, index) => (flag ? [index + RANGES[name].min] : []));
  });
}

/** Which days a field selects depends on nothing but the month's shape, even with `L`, `W` or `#`. */
export function dayMasksOf(name: 'day' | 'weekday', text: string): DayMasks {
  return remember(masks, `${name} ${text}`, () => {
    const cron = new Cron(alone(name, text), { utcOffset: 0 });
    const byShape = new Array<number>(ONE_OF_EACH_SHAPE.length).fill(0);
    for (const { start, end, shape } of ONE_OF_EACH_SHAPE) {
      let mask = 0;
      for (let day = 0; start + day * DAY < end; day++) {
        if (cron.match(new Date(start + day * DAY))) mask |= 1 << day;
      }
      byShape[shape] = mask;
    }
    return byShape;
  });
}

function remember<T extends object>(cache: LRUCache<string, T>, key: string, make: () => T): T {
  let value = cache.get(key);
  if (!value) cache.set(key, (value = make()));
  return value;
}
