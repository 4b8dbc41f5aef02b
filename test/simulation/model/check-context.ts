import type { World } from '../world/world.ts';
import type { DatabaseReader, Snapshot } from './database-reader.ts';
import type { History } from './history.ts';
import type { Inbox } from './inbox.ts';
import type { RealOutages } from './reality/real-outages.ts';
import type { Reality } from './reality/reality.ts';
import type { WatchdogReads } from './watchdog-reads.ts';

/** The operator resumes no cohort until every condition of the first stage is met. */
export type Stage = 'without a resume' | 'in the end';

/** What the model gives to each check. */
export interface CheckContext {
  readonly world: World;
  readonly database: DatabaseReader;
  readonly history: History;
  readonly reality: Reality;
  readonly inbox: Inbox;
  readonly realOutages: RealOutages;
  readonly watchdogReads: WatchdogReads;
  /** Records a violation of the invariant if the condition is falsy. */
  readonly check: (condition: unknown, invariant: string, evidence: unknown) => void;
  /**
   * Registers a liveness condition, which must become true after the faults stop. The callback
   * returns a counterexample, or undefined if the condition is met.
   */
  readonly eventually: (
    invariant: string,
    counterexample: (snapshot: Snapshot) => unknown,
    stage?: Stage,
  ) => void;
}
