import type { Stage } from './stage.ts';

export type Target = { atLeast: number } | { atMost: number } | { under: number };

export interface Figure {
  /** The same in every round, and unique within its scenario. */
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly target?: Target;
}

export interface Scenario {
  readonly name: string;
  /** How many rounds it has unless `--rounds` is given. Default: 3. */
  readonly rounds?: number;
  /** How long a round may take before it counts as failed. Default: 3. */
  readonly minutes?: number;
  /** It runs only when it is named. */
  readonly onRequest?: boolean;
  /** One round. It throws unless the ledger shows that all of the measured work was done. */
  measure(stage: Stage): Promise<Figure[]>;
}
