import { type ReactNode, useState } from 'react';
import type { ResolveRunInput } from '../generated/graphql.ts';

/** Asks whether the work committed. A finish time and counts are asked for only if it did. */
export function ResolveFields({ what }: { what: 'work' | 'fallback' }): ReactNode {
  const [committed, setCommitted] = useState(false);
  return (
    <>
      <fieldset>
        <legend>What the worker’s own store shows</legend>
        <label>
          <input
            type="radio"
            name="committed"
            value="yes"
            required
            onChange={() => setCommitted(true)}
          />
          It committed: the {what} was done
        </label>
        <label>
          <input
            type="radio"
            name="committed"
            value="no"
            required
            onChange={() => setCommitted(false)}
          />
          It did not commit: the run may start again
        </label>
      </fieldset>
      {committed && (
        <>
          <label>
            When it committed, in UTC (now, if left empty)
            <input type="datetime-local" name="finishedAt" step={1} />
          </label>
          <label>
            What it counted (optional)
            <input name="counts" placeholder="treated=412 heldOut=40" spellCheck={false} />
          </label>
        </>
      )}
    </>
  );
}

function parseCounts(text: string): Record<string, number> | null {
  const pairs = text.split(/[\s,]+/).filter(Boolean);
  if (pairs.length === 0) return null;
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, value] = /^(.+)=(-?\d+(?:\.\d+)?)$/.exec(pair) ?? [];
      if (!name) throw new Error(`Write each count as name=number, not "${pair}".`);
      return [name, Number(value)];
    }),
  );
}

export type ResolvedFacts = Pick<ResolveRunInput, 'committed' | 'finishedAt' | 'counts'>;

export function readResolveFields(form: FormData): ResolvedFacts {
  if (form.get('committed') !== 'yes') return { committed: false };
  const time = form.get('finishedAt') as string;
  return {
    committed: true,
    finishedAt: time ? new Date(`${time}Z`) : null,
    counts: parseCounts(form.get('counts') as string),
  };
}
