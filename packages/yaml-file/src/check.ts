import { z } from 'zod';
import type { Parsed } from './parse-documents.ts';
import { unknownWord } from './unknown-word.ts';

// A message that begins in lower case is the rest of a sentence about its key.

/** The document as the schema reads it. @throws FileError, at the line of the first fault. */
export function check<Value>(
  schema: z.ZodType<Value>,
  { value, errorAt }: Pick<Parsed, 'value' | 'errorAt'>,
): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;

  // A mistyped key is also a missing one, and the slip is the better thing to hear of.
  const slip = error.issues.find((issue) => issue.code === 'unrecognized_keys');
  if (slip) throw errorAt([...slip.path, ...slip.keys.slice(0, 1)], slip.message);

  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  const key = path.findLast((step) => typeof step === 'string') ?? 'The file';
  throw errorAt(path, /^[a-z]/.test(message) ? `${key} ${message}` : message);
}

export function refuse(context: z.RefinementCtx, message: string, path: string[] = []): never {
  context.addIssue({ code: 'custom', message, path });
  return z.NEVER;
}

export const expected =
  (shape: string) =>
  ({ input }: { input?: unknown }): string => {
    if (input === undefined) return 'is missing.';
    return input === null ? 'is empty.' : `must be ${shape}.`;
  };

/** A mapping with these keys and no others. */
export const section = <Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? unknownWord('key', issue.keys[0] ?? '', Object.keys(shape))
        : expected(`a mapping, with keys from ${Object.keys(shape).join(', ')}`)(issue),
  });

export const text = z
  .string({ error: expected('a single value') })
  .trim()
  .min(1, 'is empty.');
