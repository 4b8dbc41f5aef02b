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
 * Applies a scheduler's rules to the clock changes that bound an era. The stretches lie inside the
 * era, and no window is in two of them.
 */
export function stretchesOf(era: Era, times: WallTimes, rules: Rules): Stretch[] {
  const { start, end, offset, jump, nextJump } = era;
  const stretches: Stretch[] = [];
  const steady = { start, end, offset, optional: false };

  if (rules.erratic && isUnusual(jump, start + offset)) {
    steady.start += Math.abs(jump);
    stretches.push({ start, end: steady.start, offset, optional: true });
    if (jump > 0) stretches.push(...catchUp(era, times, 'optional'));
  } else if (jump > 0) {
    stretches.push(...catchUp(era, times, rules.skipped));
  } else if (jump < 0) {
    steady.start -= jump;
    stretches.push(...secondPass(era, times, rules.repeated));
  }

  if (rules.erratic && isUnusual(nextJump, end + offset + nextJump)) {
    steady.end -= Math.abs(nextJump);
    stretches.push({ start: steady.end, end, offset, optional: true });
  }
  return [...stretches, steady];
}

/** The usual change is by one hour, and lands on a whole hour other than midnight. */
function isUnusual(jump: number, landing: number): boolean {
  return jump !== 0 && (Math.abs(jump) !== HOUR || landing % HOUR !== 0 || landing % DAY === 0);
}

/** The run that stands in for skipped times: one instant, whose offset points at the first of them. */
function catchUp(
  { start, offset, jump }: Era,
  times: WallTimes,
  rule: Rules['skipped'],
): Stretch[] {
  const landing = start + offset;
  if (rule === 'dropped' || (rule === 'caught-up-same-day' && landing % DAY === 0)) return [];

  const missed = times.first(landing - jump, landing);
  if (missed === null) return [];
  const window = rule === 'shifted' ? missed + jump - offset : start;
  if (times.has(window + offset)) return [];
  const optional = rule === 'optional' || rule === 'shifted';
  return [{ start: window, end: window + 1, offset: missed - window, optional }];
}

function secondPass(
  { start, offset, jump }: Era,
  times: WallTimes,
  rule: Rules['repeated'],
): Stretch[] {
  const end = start - jump;
  if (rule === 'dropped') return [];
  if (rule === 'run-if-next-hour-is' && times.first(end + offset, end + offset + HOUR) === null) {
    return [];
  }
  return [{ start, end, offset, optional: rule === 'optional' }];
}
