import { closest, distance } from 'fastest-levenshtein';

const MAX_EDITS = 2;

const fold = (word: string): string => word.toLowerCase().replace(/[_-]/g, '');

/** Refuses a word. It is quoted only as a slip for a known one, since any other may be a secret. */
export function unknownWord(kind: string, word: string, known: readonly string[]): string {
  if (known.length === 0) return `Unknown ${kind}. None is defined.`;
  const folded = known.map(fold);
  const nearest = closest(fold(word), folded);
  return distance(fold(word), nearest) <= Math.min(MAX_EDITS, Math.ceil(word.length / 2))
    ? `Unknown ${kind} ${JSON.stringify(word)}. Did you mean "${String(known[folded.indexOf(nearest)])}"?`
    : `Unknown ${kind}. Choose from ${known.join(', ')}.`;
}
