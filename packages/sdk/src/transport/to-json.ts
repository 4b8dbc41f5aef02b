import { types } from 'node:util';

/**
 * JSON writes NaN and an invalid Date as null, which the ledger reads as "clear this field" or
 * "pick the window yourself". As text they are refused by name.
 */
export const toJson = (value: unknown): string => JSON.stringify(value, keepBadValues);

function keepBadValues(this: Record<string, unknown>, name: string, value: unknown): unknown {
  const original = this[name];
  if (typeof original === 'bigint') return Number(original);
  const numeric = typeof original === 'number' || types.isDate(original);
  return numeric && !Number.isFinite(Number(original)) ? String(original) : value;
}
