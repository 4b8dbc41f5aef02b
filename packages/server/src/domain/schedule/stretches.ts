import type { Rules } from './schedulers.ts';
import { DAY, HOUR } from './time.ts';
import type { WallTimes } from './wall-times.ts';
import type { Era } from './zone.ts';

/** An instant in [start, end) is a window if the expression selects the wall time `instant + offset`. */
export interface Stretch {
  start: number;
  end: number;
  offset: number;
  optional: boolean;
}

/**
 * Applies a scheduler's rules to the clock change that begins an era. The stretches lie inside the
 * era, and no window is in two of them.
 */
export function stretchesOf(era: Era, times: WallTimes, rules: Rules): Stretch[] {
  const whole = { start: era.start, end: era.end, offset: era.offset, optional: false };
  if (era.jump > 0) return [whole, ...catchUp(era, times, rules)];
  if (era.jump < 0)
    return [{ ...whole, start: era.start - era.jump }, ...secondPass(era, times, rules)];
  return [whole];
}

/** The run that stands in for skipped times: one instant, whose offset points at the first of them. */
function catchUp({ start, offset, jump }: Era, times: WallTimes, { skipped }: Rules): Stretch[] {
  const landing = start + offset;
  if (skipped === 'dropped') return [];
  if (skipped === 'caught-up-same-day' && landing % DAY === 0) return [];

  const missed = times.first(landing - jump, landing);
  if (missed === null) return [];
  const window = skipped === 'shifted' ? start + (missed - (landing - jump)) : start;
  if (times.has(window + offset)) return [];
  return [
    { start: window, end: window + 1, offset: missed - window, optional: skipped === 'optional' },
  ];
}

function secondPass(
  { start, offset, jump }: Era,
  times: WallTimes,
  { repeated }: Rules,
): Stretch[] {
  const end = start - jump;
  if (repeated === 'dropped') return [];
  if (
    repeated === 'run-if-next-hour-is' &&
    times.first(end + offset, end + offset + HOUR) === null
  ) {
    return [];
  }
  return [{ start, end, offset, optional: repeated === 'optional' }];
}
