// The feature flags of a cohort. The SDK may not import the server, so its provider has its own
// copy of these rules, and `test/sdk/ofrep.test.ts` checks that the two agree.
import type { Signal } from './gate.ts';
import { parseName } from './shared/limits.ts';
import { badInput } from './shared/refusal.ts';

export const FLAGS = ['may-serve', 'may-advance'] as const;
export type Flag = (typeof FLAGS)[number];

export interface FlagKey {
  readonly experiment: string;
  readonly cohort: string;
  readonly flag: Flag;
}

/** A cohort with no signal, because the experiment does not have it, is served and not advanced. */
export const flagValue = (flag: Flag, signal: Signal | undefined): boolean =>
  flag === 'may-serve' ? signal !== 'ROLLBACK' : signal === 'ADVANCE';

export const formatFlagKey = ({ experiment, cohort, flag }: FlagKey): string =>
  `${experiment}/${cohort}/${flag}`;

/** Splitting on slashes is safe because names cannot contain one. */
export function parseFlagKey(key: string): FlagKey {
  const [experiment = '', cohort = '', name, ...rest] = key.split('/');
  const flag = FLAGS.find((each) => each === name);
  if (!flag || rest.length > 0) {
    throw badInput(
      'A flag key is <experiment>/<cohort>/may-serve or <experiment>/<cohort>/may-advance.',
    );
  }
  return {
    experiment: parseName('experiment', experiment),
    cohort: parseName('cohort', cohort),
    flag,
  };
}
