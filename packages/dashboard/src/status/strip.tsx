import type { ReactNode } from 'react';
import type { WindowTallyFragment } from '../generated/graphql.ts';
import { zone } from '../state/preferences.ts';
import { useStore } from '../state/store.ts';
import { plural } from '../text/numbers.ts';
import { formatTime } from '../text/time.ts';
import { describeTally, lookOfTally } from './tally.ts';
import { Tile } from './tile.tsx';

/** Takes the windows newest first, and draws the newest on the right. */
export function Strip({ windows }: { windows: readonly WindowTallyFragment[] }): ReactNode {
  const shownZone = useStore(zone);
  if (windows.length === 0) return <span className="muted">No window has opened yet</span>;

  const breached = windows.filter(({ health }) => health.overdue + health.late > 0).length;
  const label = `${plural(windows.length, 'recent window')}, ${breached} with a breach`;
  return (
    <div className="strip" role="img" aria-label={label}>
      {windows.map(({ at, health }) => (
        <Tile
          key={at}
          look={lookOfTally(health)}
          title={`${formatTime(at, shownZone)}: ${describeTally(health)}`}
        />
      ))}
    </div>
  );
}
