import type { Client } from '@openfeature/server-sdk';
import type { Signal } from '../generated/graphql.ts';

/** What is known of one cohort. */
export interface Knowledge {
  /** The last that the ledger gave, if any. */
  signal: Signal | undefined;
  fresh: boolean;
}

/** Not knowing neither rolls a cohort back nor advances it. */
export const FLAGS = {
  'may-serve': ({ signal }: Knowledge): boolean => signal !== 'ROLLBACK',
  'may-advance': ({ signal, fresh }: Knowledge): boolean => fresh && signal === 'ADVANCE',
};

export type Flag = keyof typeof FLAGS;

export const keyOf = (experiment: string, cohort: string, flag: Flag): string =>
  `${experiment}/${cohort}/${flag}`;

/** No name holds a slash, and the ledger keeps names in NFC. */
export function parseKey(
  key: string,
): { experiment: string; cohort: string; flag: Flag } | undefined {
  const [experiment, cohort, flag = '', ...rest] = key.normalize('NFC').split('/');
  if (!experiment || !cohort || !Object.hasOwn(FLAGS, flag) || rest.length > 0) return undefined;
  return { experiment, cohort, flag: flag as Flag };
}

// A client answers with the caller's default while its provider starts. These pass the safe one.

/** False only if the cohort is known to be rolled back. */
export const mayServe = (client: Client, experiment: string, cohort: string): Promise<boolean> =>
  client.getBooleanValue(keyOf(experiment, cohort, 'may-serve'), true);

/** True only if the ledger has lately said ADVANCE. */
export const mayAdvance = (client: Client, experiment: string, cohort: string): Promise<boolean> =>
  client.getBooleanValue(keyOf(experiment, cohort, 'may-advance'), false);
