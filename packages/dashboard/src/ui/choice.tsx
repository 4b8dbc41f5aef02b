import type { ReactNode } from 'react';
import { setParams, useParam } from '../state/use-param.ts';

interface Props {
  readonly label: string;
  readonly param: string;
  /** Each as a value and a label. The default has the empty value. */
  readonly options: readonly (readonly [string, string])[];
  /** The paging parameters that another choice starts over. */
  readonly resets?: readonly string[];
}

/** A filter that is kept in the address. */
export function Choice({ label, param, options, resets = [] }: Props): ReactNode {
  const given = useParam(param);
  const chosen = options.some(([value]) => value === given) ? given : '';
  const cleared = Object.fromEntries(resets.map((name) => [name, '']));
  return (
    <div className="choice" role="group" aria-label={label}>
      {options.map(([value, text]) => (
        <button
          key={value}
          aria-pressed={value === chosen}
          onClick={() => setParams({ ...cleared, [param]: value })}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
