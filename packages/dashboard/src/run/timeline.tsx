import type { ReactNode } from 'react';
import { Tile } from '../status/tile.tsx';
import { span } from '../text/time.ts';
import { Reason } from '../ui/reason.tsx';
import { Time } from '../ui/time.tsx';
import type { Moment } from './moments.ts';

export function Timeline({
  moments,
  window,
}: {
  moments: readonly Moment[];
  window: string;
}): ReactNode {
  return (
    <ol className="timeline">
      {moments.map((moment, index) => {
        const offset = Date.parse(moment.at) - Date.parse(window);
        return (
          <li key={index}>
            <div className="when">
              <Time at={moment.at} format="seconds" />
              <p className="detail">
                {offset === 0 && moments[index - 1]?.at !== moment.at ? (
                  <Time at={window} format="date" />
                ) : (
                  `${offset < 0 ? '−' : '+'}${span(offset)}`
                )}
              </p>
            </div>
            <Tile look={moment} />
            <div>
              <strong>{moment.label}</strong>
              <p className="detail">{moment.details?.filter(Boolean).join(' · ')}</p>
              {moment.reason && <Reason text={moment.reason} />}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
