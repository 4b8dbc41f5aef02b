import type { ReactNode } from 'react';
import { request } from '../api/request.ts';
import { type ResolvableFragment, ResolveRunDocument } from '../generated/graphql.ts';
import { Action } from './action.tsx';

const FIELDS = (
  <>
    <fieldset>
      <legend>What the worker’s own store shows</legend>
      <label>
        <input type="radio" name="committed" value="yes" required />
        It committed: the run has succeeded
      </label>
      <label>
        <input type="radio" name="committed" value="no" required />
        It did not commit: the run may start again
      </label>
    </fieldset>
    <label>
      When it committed, in UTC (now, if left empty)
      <input type="datetime-local" name="finishedAt" step={1} />
    </label>
    <label>
      What it counted (optional)
      <input name="counts" placeholder="treated=412 heldOut=40" spellCheck={false} />
    </label>
  </>
);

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

export function Resolve({ run }: { run: ResolvableFragment }): ReactNode {
  if (run.state !== 'UNCERTAIN') return null;

  function act(reason: string, form: FormData): Promise<unknown> {
    const committed = form.get('committed') === 'yes';
    const time = form.get('finishedAt') as string;
    const found = committed && {
      finishedAt: time ? new Date(`${time}Z`) : null,
      counts: parseCounts(form.get('counts') as string),
    };
    // Naming the attempt makes the ledger refuse if another has started since it was looked into.
    const attempt = run.attempts.at(-1)?.number;
    return request(ResolveRunDocument, {
      input: { id: run.id, attempt, committed, reason, ...found },
    });
  }

  return (
    <Action
      needs="WORKER"
      verb="Resolve"
      subject={run.id}
      effect="The work may or may not have committed. Look before you answer: a wrong no lets it run twice."
      fields={FIELDS}
      act={act}
    />
  );
}
