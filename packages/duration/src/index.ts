const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const WEEK = 7 * DAY;

/** Ten years: far past any grace, and small enough for every sum of instants to stay exact. */
const LONGEST = 3650 * DAY;
const MAX_CHARACTERS = 100;

const UNITS: readonly { symbol: string; length: number; spelling: RegExp }[] = [
  { symbol: 'w', length: WEEK, spelling: /^(w|wks?|weeks?)$/i },
  { symbol: 'd', length: DAY, spelling: /^(d|days?)$/i },
  { symbol: 'h', length: HOUR, spelling: /^(h|hrs?|hours?)$/i },
  { symbol: 'm', length: MINUTE, spelling: /^(m|mins?|minutes?)$/i },
  { symbol: 's', length: SECOND, spelling: /^(s|secs?|seconds?)$/i },
  { symbol: 'ms', length: 1, spelling: /^(ms|msecs?|millis|milliseconds?)$/i },
];

const TERM = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:,?\s+and\s+|,\s+|\s*)/giy;
const ISO_8601 = /^P(?=.)([\d.,]+[YMWD])*(T([\d.,]+[HMS])+)?$/i;

/**
 * Reads `500ms`, `1h 30m`, `1.5h`, `7 minutes` or `PT7M` as milliseconds.
 *
 * Stricter than the usual libraries, which read `300` as 300 ms and skip what they do not know: a
 * grace that is misread is a false rollback.
 *
 * @throws RangeError, with a message for the person who typed the text.
 */
export function parseDuration(text: string): number {
  if (text.length > MAX_CHARACTERS) {
    throw new RangeError(`A duration has at most ${MAX_CHARACTERS} characters.`);
  }
  const typed = text.trim();
  const refusal = (cause: string): RangeError =>
    new RangeError(`${JSON.stringify(typed)} is not a duration: ${cause}.`);

  if (/^[\d.]+$/.test(typed)) throw refusal(`it needs a unit, as in ${typed}s or ${typed}m`);
  if (typed.startsWith('-')) throw refusal('it is negative');
  if (/^P[^T]*[YM]|\d\s*(mo|y)/i.test(typed)) {
    throw refusal('months and years have no fixed length, so use days');
  }
  if (/^\d+\s*M$/.test(typed)) throw refusal('M may mean minutes or months, so use m or d');

  const spelled = ISO_8601.test(typed) ? typed.replace(/[PT]/gi, '').replaceAll(',', '.') : typed;
  const terms = [...spelled.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([term]) => term).join('') !== spelled) {
    throw refusal('write numbers with units, as in 90s, 1h 30m or 1.5h');
  }

  let total = 0;
  for (const [, amount, name = ''] of terms) {
    const unit = UNITS.find(({ spelling }) => spelling.test(name));
    if (!unit) throw refusal(`the units are ms, s, m, h, d and w, not "${name}"`);
    total += Number(amount) * unit.length;
  }
  if (total > LONGEST) throw refusal(`the longest is ${formatDuration(LONGEST)}`);
  return Math.round(total);
}

/** The shortest exact spelling, such as `1h30m`. `parseDuration` reads it back. */
export function formatDuration(milliseconds: number): string {
  let rest = Math.round(milliseconds);
  let text = '';
  for (const { symbol, length } of UNITS.filter((unit) => unit.length < WEEK)) {
    if (rest >= length) text += `${Math.floor(rest / length)}${symbol}`;
    rest %= length;
  }
  return text || '0s';
}
