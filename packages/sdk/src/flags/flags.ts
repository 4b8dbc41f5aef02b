import type { Client } from '@openfeature/server-sdk';
import type { Signal } from '../generated/graphql.ts';

/** The last known signal of one cohort, and whether it is recent enough to trust. */
export interface CohortState {
  /** Undefined if the ledger has given no signal for the cohort. */
  signal: Signal | undefined;
  fresh: boolean;
}

/**
 * The rule for each flag. A missing or stale signal never starts a rollback or advances a cohort.
 * The server has the same rules for OFREP, and `test/sdk/ofrep.test.ts` checks that they agree.
 */
export const FLAGS = {
  'may-serve': ({ signal }: CohortState): boolean => signal !== 'ROLLBACK',
  'may-advance': ({ signal, fresh }: CohortState): boolean => fresh && signal === 'ADVANCE',
};

export type Flag = keyof typeof FLAGS;

export const formatFlagKey = (experiment: string, cohort: string, flag: Flag): string =>
  `${experiment}/${cohort}/${flag}`;

/**
 * Splitting on slashes is safe because names cannot contain one. The ledger stores names in NFC.
 */
export function parseFlagKey(
  key: string,
): { experiment: string; cohort: string; flag: Flag } | undefined {
  const [experiment, cohort, flag = '', ...rest] = key.normalize('NFC').split('/');
  if (!experiment || !cohort || !Object.hasOwn(FLAGS, flag) || rest.length > 0) return undefined;
  return { experiment, cohort, flag: flag as Flag };
}

// An OpenFeature client returns the caller's default while its provider is starting. These helpers
// pass the safe default for each flag.

/** Whether the cohort may be served. False only if it is known to be rolled back. */
export const mayServe = (client: Client, experiment: string, cohort: string): Promise<boolean> =>
  client.getBooleanValue(formatFlagKey(experiment, cohort, 'may-serve'), true);

/** Whether the rollout may advance. True only if a recent reading of the gate was ADVANCE. */
export const mayAdvance = (client: Client, experiment: string, cohort: string): Promise<boolean> =>
  client.getBooleanValue(formatFlagKey(experiment, cohort, 'may-advance'), false);
