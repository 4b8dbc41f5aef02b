import type { ReactNode } from 'react';
import { zone } from '../../state/preferences.ts';
import { useStore } from '../../state/store.ts';
import { Glyph } from '../../status/glyph.tsx';
import { OUTAGE } from '../../status/looks.ts';
import { describeTally, lookOfTally } from '../../status/tally.ts';
import { Tile } from '../../status/tile.tsx';
import { formatTime } from '../../text/time.ts';
import type { Column } from './columns.ts';

const LABEL_EVERY = 6;

export const marksOf = ({ outage, newPolicy }: Column): string =>
  [outage && 'outage', newPolicy && 'new-policy'].filter(Boolean).join(' ');

/** The time axis with its marks, and each window's worst run among all cohorts, shown or not. */
export function GridHead({ columns }: { columns: readonly Column[] }): ReactNode {
  const shownZone = useStore(zone);
  const several = columns.some(({ health }) => Object.values(health).reduce((a, b) => a + b) > 1);
  return (
    <thead>
      <tr className="axis">
        <th scope="col">
          <span className="unseen">Cohort</span>
        </th>
        {columns.map((column, index) => {
          const { at, newPolicy, policyVersion, outage } = column;
          const time = formatTime(at, shownZone);
          const about = [
            time,
            newPolicy && `first under version ${policyVersion}`,
            outage && 'ledger outage',
          ]
            .filter(Boolean)
            .join(', ');
          return (
            <th key={at} scope="col" className={marksOf(column)} title={about}>
              <span className="unseen">{about}</span>
              {index % LABEL_EVERY === 0 && (
                <span className="tick" aria-hidden>
                  {time}
                </span>
              )}
              <span className="marks" aria-hidden>
                {newPolicy && `v${policyVersion}`}
                {outage && <Glyph shape={OUTAGE.shape} />}
              </span>
            </th>
          );
        })}
      </tr>
      {several && (
        <tr className="summary">
          <th scope="row">All cohorts</th>
          {columns.map((column) => (
            <td key={column.at} className={marksOf(column)}>
              <Tile look={lookOfTally(column.health)} title={describeTally(column.health)} />
              <span className="unseen">{describeTally(column.health)}</span>
            </td>
          ))}
        </tr>
      )}
    </thead>
  );
}
