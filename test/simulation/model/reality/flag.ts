// The flag that the simulated target changes. It is a list of rules, and the first that matches applies.
export const TARGET = { name: 'flags', experiment: 'loot' };
/** The `ref` of the one rule that the watchdog owns. */
export const OWN_RULE = `runledger-${TARGET.name}`;
export const [ON, OFF] = [0, 1];

export interface FlagRule {
  readonly ref: string;
  readonly variation: number;
  readonly clauses: readonly {
    readonly values: readonly string[];
    readonly [key: string]: unknown;
  }[];
}

export type Writer = 'a person' | 'a watchdog' | 'a slow request';

const cohortsOf = ({ clauses }: FlagRule) => clauses[0]!.values;

export const isOff = (rules: readonly FlagRule[], cohort: string) =>
  rules.find((rule) => cohortsOf(rule).includes(cohort))?.variation === OFF;

/** The cohorts that the watchdog's rule lists. */
export const listedIn = (rules: readonly FlagRule[]) =>
  rules.filter(({ ref }) => ref === OWN_RULE).flatMap(cohortsOf);

export const rulesOfPeople = (rules: readonly FlagRule[]) =>
  rules.filter(({ ref }) => ref !== OWN_RULE);
