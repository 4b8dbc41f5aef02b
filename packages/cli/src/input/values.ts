import { parseDuration } from '@runledger/duration';
import { InvalidArgumentError } from 'commander';

/** In milliseconds. */
export function duration(text: string): number {
  try {
    return parseDuration(text);
  } catch (error) {
    throw new InvalidArgumentError((error as RangeError).message);
  }
}

/** Checked, and left as text for the ledger. */
export function durationText(text: string): string {
  duration(text);
  return text;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Write a whole number, as in 2.');
  return Number(text);
}

export function positiveNumber(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('Write 1 or more.');
  return Number(text);
}

/** Adds one `name=n` to those that the option was given before. */
export function counts(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name, number] = /^([^=]+)=(\S+)$/.exec(text) ?? [];
  if (name === undefined || !Number.isFinite(Number(number))) {
    throw new InvalidArgumentError('Write a name and a number, as in treated=400.');
  }
  return { ...earlier, [name]: Number(number) };
}

/** Adds names, parted by commas, to those that the option was given before. */
export const names = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').map((name) => name.trim()),
];

/** `NODE_CRON` and `onBreach` as they are typed: `node-cron` and `on-breach`. */
export const asTyped = (word: string): string =>
  word.replace(/_|(?<=[a-z])(?=[A-Z])/g, '-').toLowerCase();

/** Reads one of the API's words, in either spelling and any case. */
export const oneOf =
  <Word extends string>(words: readonly Word[]) =>
  (text: string): Word => {
    const word = words.find((each) => asTyped(each) === asTyped(text));
    if (word) return word;
    throw new InvalidArgumentError(`Choose from ${words.map(asTyped).join(', ')}.`);
  };

/** Adds some of the API's words, parted by commas, to those that the option was given before. */
export const someOf =
  <Word extends string>(words: readonly Word[]) =>
  (text: string, earlier: Word[] = []): Word[] => [...earlier, ...names(text).map(oneOf(words))];
