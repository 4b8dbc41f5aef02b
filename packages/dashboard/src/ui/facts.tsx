import type { ReactNode } from 'react';

interface Props {
  /** A fact that is null, undefined or false is left out. */
  readonly facts: Record<string, ReactNode>;
  readonly layout?: 'facts' | 'figures';
}

export function Facts({ facts, layout = 'facts' }: Props): ReactNode {
  return (
    <dl className={layout}>
      {Object.entries(facts)
        .filter(([, value]) => value != null && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
