import { splitFields } from './fields.ts';
import type { CronSchedule, Timetable } from './schedule.ts';
import { type Rules, rulesOf } from './schedulers.ts';
import { type Stretch, stretchesOf } from './stretches.ts';
import { END_OF_TIME, justAfter, notBefore } from './time.ts';
import { WallTimes } from './wall-times.ts';
import { type Era, type Zone, zoneNamed } from './zone.ts';

/**
 * Walks a zone era by era. An era's windows depend on that era alone, never on where a search began,
 * so `next`, `previous` and `count` cannot disagree.
 */
export class CronTimetable implements Timetable {
  private readonly zone: Zone;
  private readonly rules: Rules;
  private readonly times: WallTimes;

  constructor({ cron, timezone, scheduler }: CronSchedule) {
    const fields = splitFields(cron);
    this.zone = zoneNamed(timezone);
    this.rules = rulesOf(scheduler, fields);
    this.times = new WallTimes(fields, this.rules.days);
  }

  next(after: number): number | null {
    for (let from = justAfter(after); from < END_OF_TIME;) {
      const era = this.zone.eraAt(from);
      let first = Infinity;
      for (const { start, end, offset } of this.stretchesWithin(era, from, END_OF_TIME)) {
        const time = this.times.first(start + offset, end + offset);
        if (time !== null) first = Math.min(first, time - offset);
      }
      if (first < Infinity) return first;
      from = era.end;
    }
    return null;
  }

  previous(before: number): number | null {
    for (let to = notBefore(before); to > 0;) {
      const era = this.zone.eraAt(to - 1);
      let last = -Infinity;
      for (const { start, end, offset } of this.stretchesWithin(era, 0, to)) {
        const time = this.times.last(start + offset, end + offset);
        if (time !== null) last = Math.max(last, time - offset);
      }
      if (last > -Infinity) return last;
      to = era.start;
    }
    return null;
  }

  isOptional(window: number): boolean {
    return this.stretchesWithin(this.zone.eraAt(window), window, window + 1).some(
      ({ offset, optional }) => optional && this.times.has(window + offset),
    );
  }

  count(after: number, through: number): number {
    const to = justAfter(through);
    let total = 0;
    for (let from = justAfter(after); from < to;) {
      const era = this.zone.eraAt(from);
      for (const { start, end, offset, optional } of this.stretchesWithin(era, from, to)) {
        if (!optional) total += this.times.count(start + offset, end + offset);
      }
      from = era.end;
    }
    return total;
  }

  private stretchesWithin(era: Era, from: number, to: number): Stretch[] {
    return stretchesOf(era, this.times, this.rules)
      .map(({ start, end, offset, optional }) => ({
        start: Math.max(start, from),
        end: Math.min(end, to),
        offset,
        optional,
      }))
      .filter(({ start, end }) => start < end);
  }
}
