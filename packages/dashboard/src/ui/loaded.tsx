import type { ReactNode } from 'react';
import { refreshAll } from '../api/live.ts';
import type { Query } from '../api/use-query.ts';
import { Notice } from './notice.tsx';

interface Props<Data> {
  readonly query: Query<Data>;
  readonly children: (data: Data) => ReactNode;
}

/** Shows a query's answer, or that it is on its way, or why there is none. */
export function Loaded<Data>({ query, children }: Props<Data>): ReactNode {
  const { data, error, outdated } = query;
  const retry = <button onClick={refreshAll}>Try again</button>;

  if (error && outdated) {
    return (
      <Notice tone="bad" role="alert" action={retry}>
        {error.message}
      </Notice>
    );
  }
  if (data === undefined) return <div className="skeleton" role="status" aria-label="Loading" />;
  return (
    <div className="loaded" aria-busy={outdated}>
      {error && <p className="not-fresh">Not up to date. {error.message}</p>}
      {children(data)}
    </div>
  );
}
