import type { Round } from './round.ts';

export type Target = { atLeast: number } | { atMost: number } | { under: number };

export interface Measurement {
  /** The same in every round, and unique within its scenario. */
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly target?: Target;
}

export interface Scenario {
  readonly name: string;
  /** The number of rounds, unless `--rounds` is given. Default: 3. */
  readonly rounds?: number;
  /** The databases that the scenario applies to. Default: both. */
  readonly databases?: readonly Round['database'][];
  /** How long a round may take before it counts as failed. Default: 3. */
  readonly timeoutMinutes?: number;
  /** If true, the scenario runs only when it is named on the command line. */
  readonly optIn?: boolean;
  /** Runs one round. Throws unless the ledger shows that all of the measured work was done. */
  measure(round: Round): Promise<Measurement[]>;
}
