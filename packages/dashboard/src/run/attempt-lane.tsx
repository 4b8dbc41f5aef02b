import type { ReactNode } from 'react';
import type { AttemptDetailsFragment } from '../generated/graphql.ts';
import { FALLBACK, STATE } from '../status/appearance.ts';
import { STEP, type Step, stepsOf } from './attempt-steps.ts';

/** More labels than this would not fit on a phone. */
const MAX_LABELS = 2;

interface Props {
  readonly attempt: AttemptDetailsFragment;
  readonly now: number;
  readonly y: number;
  readonly toPercentX: (instant: number) => number;
}

function formatSteps(steps: readonly Step[]): string {
  const labels = steps.filter(({ kind }) => kind !== 'started').map(({ kind }) => STEP[kind].label);
  const shown = labels.length > MAX_LABELS ? ['…', ...labels.slice(-MAX_LABELS)] : labels;
  return shown.join(' → ') || STEP.started.label;
}

/**
 * Draws one attempt: a bar while it ran, in the colour of what ended that run of it, a line while
 * it waited for its next step, and a mark at each step after its start.
 */
export function AttemptLane({ attempt, now, y, toPercentX }: Props): ReactNode {
  const { number, state, finishedAt, fallback } = attempt;
  // A lease can expire while the report of an earlier finish is on its way. Only the timeline shows that.
  const steps = stepsOf(attempt).filter(
    ({ source, at }) => source !== 'LEASE' || !finishedAt || at <= finishedAt || attempt.resolution,
  );
  const xs = steps.map(({ at }) => toPercentX(Date.parse(at)));
  const [left = 0] = xs;
  const right = state === 'RUNNING' ? toPercentX(now) : Math.max(...xs);
  const label = `${number} · ${fallback ? 'fallback ' : ''}${formatSteps(steps)}`;
  const alignsRight = left > 55;
  // A long label starts at the chart's edge, so that it cannot overflow.
  const isLong = label.includes('→');
  const labelX = alignsRight ? (isLong ? 99 : right) : isLong ? 0 : left;

  return (
    <g>
      <text
        x={`${labelX}%`}
        dx={alignsRight ? -4 : 2}
        y={y + 13}
        textAnchor={alignsRight ? 'end' : 'start'}
      >
        {label}
      </text>
      {steps.map((step, index) => {
        const [x = 0, end = right] = [xs[index], xs[index + 1]];
        const isRunning = step.state === 'RUNNING';
        const { tone } = (fallback ? FALLBACK : STATE)[
          (isRunning ? (steps[index + 1] ?? step) : step).state
        ];
        return (
          <g key={index} className={tone}>
            <rect
              className="bar"
              x={`${x}%`}
              width={`${Math.max(end - x, isRunning ? 0.8 : 0)}%`}
              y={y + (isRunning ? 19 : 22.5)}
              height={isRunning ? 9 : 2}
              rx={isRunning ? 3 : 0}
            />
            {step.kind !== 'started' && (
              <circle className="bar step" cx={`${x}%`} cy={y + 23.5} r={5.5}>
                <title>{STEP[step.kind].label}</title>
              </circle>
            )}
          </g>
        );
      })}
    </g>
  );
}
