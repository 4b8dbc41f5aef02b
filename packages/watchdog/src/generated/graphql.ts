/* eslint-disable */
/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
/** What a breach leads to, softest first. */
export type Action =
  /** People are told, and no rollout is touched. */
  | 'ALERT'
  /** The cohort keeps running, but may not advance. */
  | 'FREEZE'
  /** The cohort is halted until an operator resumes it. */
  | 'ROLLBACK';

/** Whether decisions take effect. */
export type Mode =
  /** Decisions are recorded, and nothing is frozen or halted. */
  | 'SHADOW'
  /** Decisions freeze and roll back cohorts. */
  | 'ENFORCE';

/** What workers have reported. */
export type RunState =
  /** Nothing yet. */
  | 'SCHEDULED'
  /** Started, under a live lease. */
  | 'RUNNING'
  /** The work has committed. This is final. */
  | 'SUCCEEDED'
  /** The work did not commit, and may be started again. */
  | 'FAILED'
  /** It timed out or fell silent, so the work may or may not have committed. */
  | 'UNCERTAIN'
  /** Its worker had nothing to do, or it was excused and never started. */
  | 'SKIPPED';

/** What was observed, never why. */
export type Finding =
  /** No attempt was reported. */
  | 'NOT_STARTED'
  /** It was running, or uncertain. */
  | 'UNFINISHED'
  /** Its newest attempt had failed. */
  | 'FAILED'
  /** It succeeded after the deadline. */
  | 'FINISHED_LATE';

/** Why a run is not owed. */
export type Excuse =
  /** Its worker, or an operator, skipped it. */
  | 'SKIPPED'
  /** A clock change leaves it open whether the scheduler runs this window. */
  | 'OPTIONAL_WINDOW'
  /** Its cohort stood rolled back at some time between its window and its deadline. */
  | 'ROLLED_BACK'
  /** Its job or cohort was removed before the deadline. */
  | 'REMOVED'
  /** The schedule changed, and no longer has this window. */
  | 'RESCHEDULED'
  /** It was over before its job, schedule or cohort was defined, or is before `startsAt`. */
  | 'PREDATES_JOB';

/** How a decision fared. */
export type DecisionStatus =
  /** It is stored, with its effects. */
  | 'RECORDED'
  /** The run already has a decision. */
  | 'DUPLICATE'
  /** The evidence has changed, or the action is harsher than the rules allow. Ask again. */
  | 'STALE'
  /** The run is no breach. */
  | 'NOT_DUE';

/** A decision, for the ledger to check and record. */
export type DecisionInput = {
  /** The breach. */
  runId: string;
  /** The version of the run that was judged. */
  runVersion: number;
  /** What was observed. */
  finding: Finding;
  /** What should follow. */
  action: Action;
};

export type CheckInMutationVariables = Exact<{
  unreachableFor?: string | null | undefined;
}>;


export type CheckInMutation = { checkIn: string };

export type DueRunsQueryVariables = Exact<{
  first: number;
}>;


export type DueRunsQuery = { dueRuns: { now: string, nextDeadline: string | null, runs: Array<{ id: string, version: number, window: string, deadline: string, state: RunState, finishedAt: string | null, excuse: Excuse | null, policy: { experiment: string | null, mode: Mode, onBreach: Action, tolerance: number }, circumstances: { removed: boolean, duringOutage: boolean, resumedAt: string | null, earlierBreaches: number } }> } };

export type DueRunFragment = { id: string, version: number, window: string, deadline: string, state: RunState, finishedAt: string | null, excuse: Excuse | null, policy: { experiment: string | null, mode: Mode, onBreach: Action, tolerance: number }, circumstances: { removed: boolean, duringOutage: boolean, resumedAt: string | null, earlierBreaches: number } };

export type RecordDecisionsMutationVariables = Exact<{
  decisions: Array<DecisionInput> | DecisionInput;
}>;


export type RecordDecisionsMutation = { recordDecisions: Array<{ runId: string, status: DecisionStatus }> };

export const DueRunFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"DueRun"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Run"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"excuse"}},{"kind":"Field","name":{"kind":"Name","value":"policy"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"mode"}},{"kind":"Field","name":{"kind":"Name","value":"onBreach"}},{"kind":"Field","name":{"kind":"Name","value":"tolerance"}}]}},{"kind":"Field","name":{"kind":"Name","value":"circumstances"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"removed"}},{"kind":"Field","name":{"kind":"Name","value":"duringOutage"}},{"kind":"Field","name":{"kind":"Name","value":"resumedAt"}},{"kind":"Field","name":{"kind":"Name","value":"earlierBreaches"}}]}}]}}]} as unknown as DocumentNode<DueRunFragment, unknown>;
export const CheckInDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CheckIn"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"unreachableFor"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"Duration"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"checkIn"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"unreachableFor"},"value":{"kind":"Variable","name":{"kind":"Name","value":"unreachableFor"}}}]}]}}]} as unknown as DocumentNode<CheckInMutation, CheckInMutationVariables>;
export const DueRunsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"DueRuns"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"first"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"dueRuns"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"Variable","name":{"kind":"Name","value":"first"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"now"}},{"kind":"Field","name":{"kind":"Name","value":"nextDeadline"}},{"kind":"Field","name":{"kind":"Name","value":"runs"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"DueRun"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"DueRun"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Run"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"excuse"}},{"kind":"Field","name":{"kind":"Name","value":"policy"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"mode"}},{"kind":"Field","name":{"kind":"Name","value":"onBreach"}},{"kind":"Field","name":{"kind":"Name","value":"tolerance"}}]}},{"kind":"Field","name":{"kind":"Name","value":"circumstances"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"removed"}},{"kind":"Field","name":{"kind":"Name","value":"duringOutage"}},{"kind":"Field","name":{"kind":"Name","value":"resumedAt"}},{"kind":"Field","name":{"kind":"Name","value":"earlierBreaches"}}]}}]}}]} as unknown as DocumentNode<DueRunsQuery, DueRunsQueryVariables>;
export const RecordDecisionsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"RecordDecisions"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"decisions"}},"type":{"kind":"NonNullType","type":{"kind":"ListType","type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"DecisionInput"}}}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"recordDecisions"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"decisions"},"value":{"kind":"Variable","name":{"kind":"Name","value":"decisions"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"runId"}},{"kind":"Field","name":{"kind":"Name","value":"status"}}]}}]}}]} as unknown as DocumentNode<RecordDecisionsMutation, RecordDecisionsMutationVariables>;
