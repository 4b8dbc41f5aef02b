import moment from 'moment-timezone';

import { DAY, MINUTE } from './time.ts';

/** The instants [start, end) between two changes of a zone's clocks. */
export interface Era {
  start: number;
  end: number;
  /** Added to an instant, it gives the wall time. */
  offset: number;
  /** How far the clocks moved at `start`: positive where time is skipped, negative where repeated. */
  jump: number;
  /** The same, at `end`. */
  nextJump: number;
}

/** The calendar repeats, weekdays and all, every 400 years, and so does a daylight-saving rule. */
const CYCLE = 146_097 * DAY;

/** The data spells recurring rules out through this year. From here on they are read a cycle back. */
const LAST_LISTED_YEAR = Date.UTC(2499, 0, 1);

/**
 * A time zone, from moment-timezone's table of transitions. `Intl` is never asked: its rules are as
 * old as the Node release, and two servers could disagree by an hour.
 */
export class Zone {
  private readonly eras: Era[] = [];
  private readonly recurs: boolean;

  constructor(readonly name: string) {
    const listed = moment.tz.zone(name);
    if (!listed) throw new Error(`"${name}" is not in time zone data ${moment.tz.dataVersion}.`);

    for (const [index, end] of listed.untils.entries()) {
      const offset = -Math.round((listed.offsets[index] ?? 0) * MINUTE); // Listed in minutes west.
      const last = this.eras.at(-1);
      if (last?.offset === offset) {
        last.end = end; // Only the abbreviation changed.
        continue;
      }
      const jump = offset - (last?.offset ?? offset);
      if (last) last.nextJump = jump;
      this.eras.push({ start: last?.end ?? -Infinity, end, offset, jump, nextJump: 0 });
    }
    this.recurs = this.eras.some(({ start }) => start >= LAST_LISTED_YEAR);
  }

  eraAt(instant: number): Era {
    if (!this.recurs || instant < LAST_LISTED_YEAR) return this.listedEraAt(instant);
    const shift = (Math.floor((instant - LAST_LISTED_YEAR) / CYCLE) + 1) * CYCLE;
    const era = this.listedEraAt(instant - shift);
    return { ...era, start: era.start + shift, end: era.end + shift };
  }

  /** The listed eras that last beyond the instant. */
  erasAfter(instant: number): Era[] {
    return this.eras.filter(({ end }) => end > instant);
  }

  private listedEraAt(instant: number): Era {
    let low = 0;
    let high = this.eras.length - 1;
    for (;;) {
      const middle = (low + high) >> 1;
      const era = this.eras[middle];
      if (!era) throw new RangeError(`${instant} is not an instant.`);
      if (instant < era.start) high = middle - 1;
      else if (instant >= era.end) low = middle + 1;
      else return era;
    }
  }
}

/** Bounded by the few hundred names that exist. */
const zones = new Map<string, Zone>();

export function zoneNamed(name: string): Zone {
  let zone = zones.get(name);
  if (!zone) zones.set(name, (zone = new Zone(name)));
  return zone;
}

export const zoneNames = (): string[] => moment.tz.names();
