import type { ReportOptions } from '@runledger/sdk';
import type { ReportCall } from '../model/events.ts';
import type { Reality } from '../model/reality/reality.ts';
import type { JobPlan } from '../scenario.ts';
import type { World } from '../world/world.ts';
import type { AffectedWork } from './affected-work.ts';

/** What a machine's scheduler has been asked to run, in one window. */
export interface Task {
  readonly world: World;
  readonly reality: Reality;
  readonly deadWork: AffectedWork;
  readonly failingWork: AffectedWork;
  readonly slowWork: AffectedWork;
  readonly plan: JobPlan;
  readonly call: ReportCall;
  /** Undefined for `reportCohorts`, which runs every cohort. */
  readonly cohort: string | undefined;
  readonly window: Date | undefined;
  /** Whether this replica leaves the work to the leader. */
  readonly isFollower: boolean;
}

/** The options that the SDK and `exec` share. */
export const optionsOf = ({ plan, call, window }: Task): ReportOptions => ({
  job: plan.name,
  window,
  revision: call.statedRevision ?? undefined,
  idempotent: call.idempotent,
});
