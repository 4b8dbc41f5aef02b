import type { ReactNode } from 'react';
import type { RunStoryFragment } from '../generated/graphql.ts';
import { useNow } from '../state/clock.ts';
import { STATE } from '../status/looks.ts';

const TOP = 24;
const LANE = 34;
/** The timeline below has them all. */
const MOST_LANES = 8;

/** The newest attempts as bars, against the stretch from window to deadline. */
export function AttemptChart({ run }: { run: RunStoryFragment }): ReactNode {
  const now = useNow();
  const [window, deadline] = [Date.parse(run.window), Date.parse(run.deadline)];
  const bars = run.attempts.slice(-MOST_LANES).map((attempt) => {
    const { state, startedAt, finishedAt, leaseExpiresAt, recordedAt } = attempt;
    const end = state === 'RUNNING' ? now : Date.parse(finishedAt ?? leaseExpiresAt ?? recordedAt);
    return { ...attempt, start: startedAt ? Date.parse(startedAt) : end, end };
  });
  if (bars.length === 0) return null;

  const first = Math.min(window, ...bars.map(({ start }) => start));
  const last = Math.max(deadline, ...bars.map(({ end }) => end));
  const place = (instant: number): number => (99 * (instant - first)) / (last - first || 1);
  const height = TOP + bars.length * LANE + 8;
  const [opens, due] = [place(window), place(deadline)];

  return (
    <div className="padded">
      <svg className="chart" height={height} role="img" aria-label="Attempts against the deadline">
        <rect
          className="band"
          x={`${opens}%`}
          width={`${due - opens}%`}
          y={TOP - 4}
          height={height - TOP + 4}
        />
        <line className="deadline" x1={`${due}%`} x2={`${due}%`} y1={TOP - 8} y2={height} />
        {due - opens > 35 && (
          <text x={`${opens}%`} y={11}>
            window
          </text>
        )}
        <text x={`${due}%`} y={11} textAnchor={due > 20 ? 'end' : 'start'}>
          deadline
        </text>
        {bars.map(({ number, state, start, end }, lane) => {
          const [left, right, y] = [place(start), place(end), TOP + lane * LANE];
          const flipped = left > 55;
          return (
            <g key={number} className={STATE[state].tone}>
              <text
                x={`${flipped ? right : left}%`}
                dx={flipped ? -4 : 2}
                y={y + 13}
                textAnchor={flipped ? 'end' : 'start'}
              >
                {number} · {STATE[state].label.toLowerCase()}
              </text>
              <rect
                className="bar"
                x={`${left}%`}
                width={`${Math.max(right - left, 0.8)}%`}
                y={y + 19}
                height={9}
                rx={3}
              />
            </g>
          );
        })}
      </svg>
    </div>
  );
}
