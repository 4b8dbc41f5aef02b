const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 6 });

export const number = (value: number): string => NUMBER.format(value);

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${number(count)} ${count === 1 ? one : many}`;

/** Rounded down, so that one miss in a million never reads as 100%. */
export function percent(share: number | null, digits = 2): string {
  if (share === null) return '–';
  return `${number(Math.floor(share * 10 ** (digits + 2) + 1e-7) / 10 ** digits)}%`;
}

export const counts = (values: Record<string, number>): string =>
  Object.entries(values)
    .map(([name, value]) => `${name} ${number(value)}`)
    .join(', ');
