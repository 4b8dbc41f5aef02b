import { parseLabel } from '../shared/limits.ts';
import { badInput } from '../shared/refusal.ts';

export type Counts = Readonly<Record<string, number>>;

const MAX_NAMES = 32;

export function parseCounts(value: unknown): Counts {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    throw badInput(
      'Counts must be an object that maps names to numbers, such as {"treated": 412}.',
    );
  }
  const entries: [string, unknown][] = Object.entries(value);
  if (entries.length > MAX_NAMES) throw badInput(`Counts may have at most ${MAX_NAMES} names.`);

  return Object.fromEntries(
    entries.map(([name, count]) => {
      parseLabel('The name of a count', name);
      if (typeof count !== 'number' || !Number.isFinite(count)) {
        throw badInput(`The count ${JSON.stringify(name)} must be a finite number.`);
      }
      return [name, count];
    }),
  );
}

/** Whether any count is below its minimum. A count that was not reported is treated as zero. */
export function isBelowMinimum(counts: Counts | null, minimums: Counts | null): boolean {
  if (minimums === null) return false;
  const reported = new Map(Object.entries(counts ?? {}));
  return Object.entries(minimums).some(([name, minimum]) => (reported.get(name) ?? 0) < minimum);
}

export const sameCounts = (a: Counts, b: Counts): boolean =>
  !isBelowMinimum(a, b) && !isBelowMinimum(b, a);
