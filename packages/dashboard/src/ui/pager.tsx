import type { ReactNode } from 'react';
import type { PagingFragment } from '../generated/graphql.ts';
import { setParams, useParam } from '../state/use-param.ts';

/** The API pages forwards only, so the way back is remembered. A shared link has none. */
const cameFrom = new Map<string, string>();

interface Props {
  /** The parameter of the address that holds the cursor. */
  readonly param: string;
  readonly page: PagingFragment;
  /** For going to the start, going back and going on. */
  readonly labels?: readonly [string, string, string];
}

export function Pager({ param, page, labels = ['First', 'Previous', 'Next'] }: Props): ReactNode {
  const cursor = useParam(param);
  if (!cursor && !page.hasNextPage) return null;

  const [first, previous, next] = labels;
  const keyOf = (place: string): string => `${location.pathname} ${param} ${place}`;
  const before = cameFrom.get(keyOf(cursor));

  function goBack(): void {
    if (cursor) setParams({ [param]: before ?? '' });
  }

  function goOn(): void {
    if (!page.hasNextPage || !page.endCursor || page.endCursor === cursor) return;
    cameFrom.set(keyOf(page.endCursor), cursor);
    setParams({ [param]: page.endCursor });
  }

  // A button that became `disabled` would drop the keyboard's focus.
  return (
    <div className="pager">
      <button aria-disabled={!cursor} onClick={goBack}>
        {cursor && before === undefined ? first : previous}
      </button>
      <button aria-disabled={!page.hasNextPage} onClick={goOn}>
        {next}
      </button>
    </div>
  );
}
