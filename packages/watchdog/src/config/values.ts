import { parseDuration } from '@runledger/duration';
import { expected, refuse, text, unknownWord } from '@runledger/yaml-file';
import { z } from 'zod';
import { MESSAGE_TYPES } from '../channels/channel.ts';
import { OptionError } from '../channels/option-error.ts';

// A message that begins in lower case is the rest of a sentence about its key.

/** The ledger's rule for the name of a job or a channel. */
const NAME = /^[\p{L}\p{M}\p{Nd}_.:-]{1,128}$/u;
export const NAME_RULE = '1 to 128 letters, digits and _ . : -';
export const isName = (given: string): boolean => NAME.test(given.normalize('NFC'));

/** Runs code that checks its own options, and reports its refusal at the option's line. */
export const checkedBy =
  <In, Out>(build: (input: In) => Out) =>
  (input: In, context: z.RefinementCtx): Out => {
    try {
      return build(input);
    } catch (error) {
      if (!(error instanceof OptionError)) throw error;
      return refuse(context, error.problem, typeof input === 'string' ? [] : [error.option]);
    }
  };

export const flag = z.stringbool({ error: 'must be true or false.' });

/** A list, a single value, or values with commas between them. */
export const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess(
    (given) => (typeof given === 'string' ? (given.match(/(?:"[^"]*"|[^,])+/g) ?? []) : given),
    z
      .array(item, { error: expected('a list') })
      .min(1, 'is empty.')
      .max(100, 'may have at most 100 entries.'),
  );

/** In milliseconds. */
export const duration = text.transform((given, context) => {
  try {
    const length = parseDuration(given);
    return length >= 1000 ? length : refuse(context, 'must be at least 1s.');
  } catch (error) {
    // The parser quotes what it refuses, which is safe only for what resembles a duration.
    const resembles = /^-?[\d.]{1,6} ?[a-z]{0,7}$/i.test(given);
    return refuse(context, resembles ? (error as Error).message : 'must be a duration, as in 4h.');
  }
});

export const jobPattern = text.refine(
  (given) => given === '*' || isName(given.replace(/\*$/, '')),
  `takes names of ${NAME_RULE}, with * only at the end.`,
);

const FAMILIES = [...new Set(MESSAGE_TYPES.map((type) => type.replace(/\..*/, '.*')))];

/** The types that a name or a wildcard stands for. */
export const typePattern = text.transform((given, context) => {
  const types = MESSAGE_TYPES.filter((type) =>
    given.endsWith('*') ? type.startsWith(given.slice(0, -1)) : type === given,
  );
  if (types.length > 0) return types;
  return refuse(context, unknownWord('notification type', given, [...FAMILIES, ...MESSAGE_TYPES]));
});
