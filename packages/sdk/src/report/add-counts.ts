import type { Call } from './call.ts';
import type { Counts } from './options.ts';

const MOST_NAMES = 32;
const NAME = /^[^\p{Cc}\p{Cs}]{1,128}$/u;

/** Leaves out, with a warning, what the ledger would refuse: it would refuse the success with it. */
export function addCounts(call: Call, counts: Counts, more: unknown): Counts {
  if (typeof more !== 'object' || more === null || Array.isArray(more)) {
    call.warn('Counts are an object such as { sent: 12 }. These were left out.');
    return counts;
  }
  const kept = new Map(Object.entries(counts));
  const dropped: string[] = [];
  for (const [name, given] of Object.entries(more as Record<string, unknown>)) {
    const count = readNumber(given);
    const fits = kept.has(name) || kept.size < MOST_NAMES;
    if (fits && NAME.test(name) && Number.isFinite(count)) kept.set(name, count);
    else dropped.push(name);
  }
  if (dropped.length > 0) {
    call.warn(
      `Counts are at most ${MOST_NAMES} short names with finite numbers. ` +
        `${dropped.length} left out, starting with ${JSON.stringify(dropped[0])}.`,
    );
  }
  return Object.fromEntries(kept);
}

/** Database drivers answer `count(*)` with a bigint or with digits in a string. */
function readNumber(given: unknown): number {
  const digits = typeof given === 'string' && /^\d{1,15}$/.test(given);
  return typeof given === 'number' || typeof given === 'bigint' || digits ? Number(given) : NaN;
}
