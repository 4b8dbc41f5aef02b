import type { ReactNode } from 'react';
import type { RevisionDurationsFragment } from '../../generated/graphql.ts';
import { plural } from '../../text/numbers.ts';
import { span } from '../../text/time.ts';

const BASE = 76;
const TALLEST = 72;
/** A single run stays visible beside thousands. */
const SHORTEST = 3;

export function Histogram({ bars, graceMs }: RevisionDurationsFragment): ReactNode {
  const most = Math.max(1, ...bars.map(({ count }) => count));
  const width = 100 / bars.length;
  const inTime = bars.filter(({ upToMs }) => upToMs !== null && upToMs <= graceMs).length;
  const late = bars.slice(inTime).reduce((sum, { count }) => sum + count, 0);
  const deadline = `${inTime * width}%`;

  return (
    <svg
      className="chart"
      height={BASE + 18}
      role="img"
      aria-label={`${plural(late, 'run')} finished after the grace of ${span(graceMs)}`}
    >
      <rect className="band" x={deadline} width={`${100 - inTime * width}%`} height={BASE} />
      {bars.map(({ upToMs, count }, index) => {
        if (count === 0) return null;
        const height = Math.max(SHORTEST, (TALLEST * count) / most);
        const lower = span(bars[index - 1]?.upToMs ?? 0);
        const range = upToMs === null ? `over ${lower}` : `${lower} to ${span(upToMs)}`;
        return (
          <rect
            key={index}
            className={index < inTime ? 'bar info' : 'bar warn'}
            x={`${(index + 0.08) * width}%`}
            width={`${0.84 * width}%`}
            y={BASE - height}
            height={height}
            rx={1.5}
          >
            <title>{`${range}: ${plural(count, 'run')}`}</title>
          </rect>
        );
      })}
      <line className="base" x2="100%" y1={BASE + 0.5} y2={BASE + 0.5} />
      <line className="deadline" x1={deadline} x2={deadline} y2={BASE + 4} />
      <text y={BASE + 16}>window</text>
      <text x={deadline} y={BASE + 16} textAnchor="middle">
        deadline, {span(graceMs)}
      </text>
      <text x="100%" dx={-6} y={14} textAnchor="end">
        {late} late
      </text>
    </svg>
  );
}
