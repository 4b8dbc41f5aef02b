import type { Found } from './found.ts';

/** Leaves room for a prefix and a qualifier within the ledger's 128 characters. */
const LONGEST_NAME = 100;
const LONGEST_QUALIFIER = 20;

const asName = (text: string, longest: number): string =>
  Array.from(
    text
      .normalize('NFC')
      .replace(/[^\p{L}\p{M}\p{Nd}_.:-]+/gu, '-')
      .replace(/^-|-$/g, ''),
  )
    .slice(0, longest)
    .join('');

/** `30 2 * * 0` as `0230-0`, and `@daily` as `daily`. */
function fromSchedule({ schedule: { cron } }: Found): string {
  return (cron ?? '')
    .replace(
      /^(\d+) (\d+) /,
      (_, minute: string, hour: string) => `${hour.padStart(2, '0')}${minute.padStart(2, '0')} `,
    )
    .replaceAll('*/', 'every');
}

/**
 * A name for each. Those that share one are told apart by what they are, so that reordering the
 * source renames nothing. Only those alike in that too are numbered.
 */
export function uniqueNames(found: readonly Found[], prefix: string): string[] {
  const plain = found.map(({ name }) => asName(prefix + name, LONGEST_NAME) || 'job');
  const taken = new Set(plain);
  const isShared = (name: string): boolean => plain.indexOf(name) !== plain.lastIndexOf(name);

  return found.map((each, index) => {
    const name = plain[index] ?? '';
    if (!isShared(name)) return name;
    const qualifier = asName(each.qualifier ?? fromSchedule(each), LONGEST_QUALIFIER);
    const qualified = qualifier ? `${name}-${qualifier}` : name;
    let unique = qualified;
    for (let number = 1; taken.has(unique); number++) unique = `${qualified}.${number}`;
    taken.add(unique);
    return unique;
  });
}
