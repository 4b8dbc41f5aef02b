import type { Figure, Target } from './scenario.ts';

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Resolves to the milliseconds that the work took. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

const show = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

function judge(value: number, target: Target): [string, boolean] {
  if ('atLeast' in target) return [`at least ${show(target.atLeast)}`, value >= target.atLeast];
  if ('atMost' in target) return [`at most ${show(target.atMost)}`, value <= target.atMost];
  return [`under ${show(target.under)}`, value < target.under];
}

export const COLUMNS = ['Figure', 'Median', 'Range', 'Target', 'Result'];

/** One row for each figure, over all rounds. */
export function summarise(figures: readonly Figure[]): string[][] {
  return [...new Map(figures.map((figure) => [figure.name, figure])).values()].map(
    ({ name, unit, target }) => {
      const values = figures.filter((each) => each.name === name).map(({ value }) => value);
      const range = [Math.min(...values), Math.max(...values)].map(show).join('–');
      const [goal, met] = target ? judge(median(values), target) : [];
      const result = goal ? [goal, met ? 'met' : 'MISSED'] : ['', ''];
      return [name, `${show(median(values))} ${unit}`, values.length > 1 ? range : '', ...result];
    },
  );
}

export function markdownTable(head: string[], rows: string[][]): string {
  const widths = head.map((_, at) =>
    Math.max(...[head, ...rows].map((row) => row[at]?.length ?? 0)),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${widths.map((width, at) => (row[at] ?? '').padEnd(width)).join(' | ')} |`)
    .join('\n');
}
