import type { GridRunFragment } from '../../generated/graphql.ts';
import { FALLBACK, HALTED, HEALTH, isHalted, STATE } from '../../status/appearance.ts';

/** As in "overdue, failed" or "halted, fallback succeeded". */
export function describeCell(run: GridRunFragment): string {
  const { health, state, fallbackState } = run;
  const halted = isHalted(run);
  return [
    (halted ? HALTED : HEALTH[health]).label,
    !(halted && state === 'SKIPPED') && STATE[state].label,
    fallbackState ? FALLBACK[fallbackState].label : halted && 'no fallback',
  ]
    .filter(Boolean)
    .join(', ')
    .toLowerCase();
}
