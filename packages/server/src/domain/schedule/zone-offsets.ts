import moment from 'moment-timezone';
import { LRUCache } from 'lru-cache';
import { DAY } from './time.ts';
import { zoneNamed } from './zone.ts';

const SUGGESTIONS = 3;

export const utcOffsetOf = (zone: string, at: number): number => zoneNamed(zone).eraAt(at).offset;

const suggestions = new LRUCache<string, string[]>({ max: 100 });

/** The most populous zones that are so far ahead of UTC at that time. */
export function zonesWithOffset(offset: number, at: number): string[] {
  const key = `${offset} ${Math.floor(at / DAY)}`;
  let names = suggestions.get(key);
  if (!names) {
    const inUse = new Set(moment.tz.countries().flatMap((code) => moment.tz.zonesForCountry(code)));
    names = [...inUse]
      .flatMap((name) => moment.tz.zone(name) ?? [])
      .filter((zone) => -zone.utcOffset(at) * 60_000 === offset)
      .sort((a, b) => b.population - a.population)
      .map(({ name }) => name);
    names = [...(offset === 0 ? ['UTC'] : []), ...names].slice(0, SUGGESTIONS);
    suggestions.set(key, names);
  }
  return names;
}
