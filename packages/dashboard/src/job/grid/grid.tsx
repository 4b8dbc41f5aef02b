import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { nodesOf } from '../../api/request.ts';
import { useQuery } from '../../api/use-query.ts';
import { GridRunsDocument } from '../../generated/graphql.ts';
import { zone } from '../../state/preferences.ts';
import { useStore } from '../../state/store.ts';
import { Glyph } from '../../status/glyph.tsx';
import { HEALTH, lookOfRun, STATE } from '../../status/looks.ts';
import { runPath } from '../../text/paths.ts';
import { formatTime } from '../../text/time.ts';
import { Loaded } from '../../ui/loaded.tsx';
import type { Stretch } from './columns.ts';
import { GridHead, marksOf } from './grid-head.tsx';
import { moveFocus } from './move-focus.ts';

function showNewest(scroller: HTMLElement | null): void {
  scroller?.scrollTo({ left: scroller.scrollWidth });
}

/** One stop for the Tab key. The arrow keys move inside it. */
export function Grid({ stretch, cohorts }: { stretch: Stretch; cohorts: string[] }): ReactNode {
  const { job, from, to, columns } = stretch;
  const query = useQuery(GridRunsDocument, { filter: { job, from, to, cohorts } });
  const [focused, setFocused] = useState<string>();
  const shownZone = useStore(zone);

  const runs = new Map(
    (query.data ? nodesOf(query.data.runs) : []).map((run) => [`${run.cohort} ${run.window}`, run]),
  );
  const rows = cohorts.map((cohort) => ({
    cohort,
    cells: columns.map((column) => ({ column, run: runs.get(`${cohort} ${column.at}`) })),
  }));
  const ids = rows.flatMap(({ cells }) => cells.flatMap(({ run }) => run?.id ?? []).reverse());
  const tabStop = ids.find((id) => id === focused) ?? ids[0];

  return (
    <Loaded query={query}>
      {() => (
        <div className="grid-scroller" ref={showNewest}>
          <table className="grid" onKeyDown={moveFocus}>
            <caption className="unseen">Runs. The arrow keys move between them.</caption>
            <GridHead columns={columns} />
            <tbody>
              {rows.map(({ cohort, cells }) => (
                <tr key={cohort}>
                  <th scope="row" title={cohort}>
                    {cohort}
                  </th>
                  {cells.map(({ column, run }) => {
                    if (!run) return <td key={column.at} className={marksOf(column)} />;
                    const { tone, shape } = lookOfRun(run);
                    const status = `${HEALTH[run.health].label}, ${STATE[run.state].label}`;
                    const label = `${cohort}, ${formatTime(column.at, shownZone)}: ${status.toLowerCase()}`;
                    return (
                      <td key={column.at} className={marksOf(column)}>
                        <Link
                          className={`tile ${tone}`}
                          href={runPath(run.id)}
                          title={label}
                          aria-label={label}
                          tabIndex={run.id === tabStop ? 0 : -1}
                          onFocus={() => setFocused(run.id)}
                        >
                          <Glyph shape={shape} />
                        </Link>
                      </td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Loaded>
  );
}
