import type { ReactNode } from 'react';

/** SVG stroke paths for a 16 by 16 view box. */
const SHAPES = {
  arrow: 'M3 8h10M9 4l4 4-4 4',
  exclamation: 'M8 3v6M8 12.5v.1',
  bolt: 'M9 2 4 9h4l-1 5 5-7H8z',
  check: 'm3.5 8.5 3 3 6-7',
  clock: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M8 5.5V8l2 1',
  cross: 'm4 4 8 8M12 4l-8 8',
  dash: 'M4.5 8h7',
  eye: 'M1.5 8Q8 0 14.5 8 8 16 1.5 8M8 8v.1',
  flag: 'M4 14V3h8l-2 3 2 3H4',
  detour: 'M3.5 3v4a3 3 0 0 0 3 3H13M10 7l3 3-3 3',
  detourFailed: 'M2 2.5v4.5a3 3 0 0 0 3 3h.5M8.5 7l6 6M14.5 7l-6 6',
  detourRunning: 'M2 2.5v4.5a3 3 0 0 0 3 3h.5M9 6.5v7l5.5-3.5z',
  detourUncertain:
    'M2 2.5v4.5a3 3 0 0 0 3 3h1M9 5.5a2.5 2.5 0 1 1 3.7 2.2q-1.2.7-1.2 1.8M11.5 12.8v.1',
  snowflake: 'M8 2v12M2.8 5l10.4 6M13.2 5 2.8 11',
  pause: 'M5.5 4v8M10.5 4v8',
  play: 'M5.5 4v8L12 8z',
  plusMinus: 'M8 2.5v7M4.5 6h7M4.5 13h7',
  question: 'M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2Q8 8.4 8 9.5M8 12.8v.1',
  ring: 'M8 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7',
  send: 'M14 2 2 7l5 2 2 5zM14 2 7 9',
  stop: 'M4.5 4.5h7v7h-7z',
  undo: 'M6 2.5 3 5.5l3 3M3 5.5h6.5a3.75 3.75 0 0 1 0 7.5H6',
};

export type Shape = keyof typeof SHAPES;

export function Icon({ shape }: { shape: Shape }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={SHAPES[shape]} />
    </svg>
  );
}
