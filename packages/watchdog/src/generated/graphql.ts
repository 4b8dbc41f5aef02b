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

/** How a cohort stands in an incident. */
export type AffectedStatus =
  /** It has no success for that window or a later one. */
  | 'FAILING'
  /** It has one. */
  | 'RECOVERED'
  /** It is no longer part of the job. */
  | 'REMOVED';

/** How far a delivery has come. */
export type DeliveryState =
  /** It is waiting, being sent, or to be tried again. */
  | 'PENDING'
  /** The receiver accepted it. */
  | 'SENT'
  /** It was refused for good, or tried in vain for a day. */
  | 'FAILED';

/** How a try is going. */
export type DeliveryOutcome =
  /** It is still under way: renew the lease. */
  | 'SENDING'
  /** The receiver accepted it. */
  | 'SENT'
  /** It failed, and may fare better later. */
  | 'RETRY'
  /** The receiver will never accept it. */
  | 'REJECTED';

/** Why a run is not owed. */
export type Excuse =
  /** Its worker, or an operator, skipped it. */
  | 'SKIPPED'
  /** Its job was paused at some time between its window and its deadline. */
  | 'PAUSED'
  /** A clock change leaves it open whether the scheduler runs this window. */
  | 'OPTIONAL_WINDOW'
  /** Its cohort stood rolled back at some time between its window and its deadline. */
  | 'ROLLED_BACK'
  /** Its job or cohort was removed before the deadline. */
  | 'REMOVED'
  /** The schedule changed, and no longer has this window. */
  | 'RESCHEDULED'
  /** Its job has no fixed phase, and another run succeeded before its deadline. */
  | 'SUPERSEDED'
  /** It is before `startsAt`, or opened before its job, schedule or cohort was defined and was first heard of after its deadline. */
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

/** Notifications that a channel wants. */
export type RouteInput = {
  /** Job names, each of which may end in `*`. Every job if unset. */
  jobs?: Array<string> | null | undefined;
  /** Such as `incident.opened`. All but `cohort.*` if unset. */
  types?: Array<string> | null | undefined;
};

/** A channel that a watchdog can send on. */
export type ChannelInput = {
  /** Watchdogs that share a name share its messages. */
  name: string;
  /** One route with nothing set, if unset. */
  routes?: Array<RouteInput> | null | undefined;
  /** How often it is told again of an open incident. Never if unset. */
  remindEvery?: string | null | undefined;
  /** Also of those that are acknowledged or paused, for a receiver that forgets. */
  remindAlways?: boolean | null | undefined;
};

/** How many messages a watchdog can take on for one channel. */
export type CapacityInput = {
  /** The channel's name. */
  channel: string;
  /** 1 to 100. */
  count: number;
};

/** What came of one try. */
export type DeliveryReportInput = {
  /** The delivery's id. */
  id: string;
  /** Its `tries` when it was leased. */
  try: number;
  /** How it went. */
  outcome: DeliveryOutcome;
  /** One line of at most 512 characters, with no secret in it. */
  error?: string | null | undefined;
  /** The pause that the receiver asked for. */
  retryAfter?: string | null | undefined;
};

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

export type RegisterChannelsMutationVariables = Exact<{
  channels: Array<ChannelInput> | ChannelInput;
}>;


export type RegisterChannelsMutation = { registerChannels: Array<{ name: string }> };

export type LeaseDeliveriesMutationVariables = Exact<{
  channels: Array<CapacityInput> | CapacityInput;
}>;


export type LeaseDeliveriesMutation = { leaseDeliveries: Array<{ id: string, channel: string, tries: number, notification: { id: string, type: string, at: string, incident: { id: string, job: string, experiment: string | null, openedAt: string, resolvedAt: string | null, action: Action, cohortCount: number, failingCount: number, breachCount: number, cohorts: Array<{ cohort: string, status: AffectedStatus, runId: string, window: string, deadline: string, state: RunState, finding: Finding | null, revision: string | null, errorCode: string | null, action: Action }>, steadyOffset: { minutes: number, utcOffsetMinutes: number, timezones: Array<string> } | null } | null, outage: { startedAt: string, endedAt: string, jobCount: number, jobs: Array<string> } | null, cohort: { experiment: string, cohort: string, reason: string, actor: string | null } | null } }> };

export type ReportDeliveryMutationVariables = Exact<{
  input: DeliveryReportInput;
}>;


export type ReportDeliveryMutation = { reportDelivery: { state: DeliveryState } };

export type DeliveryFragment = { id: string, channel: string, tries: number, notification: { id: string, type: string, at: string, incident: { id: string, job: string, experiment: string | null, openedAt: string, resolvedAt: string | null, action: Action, cohortCount: number, failingCount: number, breachCount: number, cohorts: Array<{ cohort: string, status: AffectedStatus, runId: string, window: string, deadline: string, state: RunState, finding: Finding | null, revision: string | null, errorCode: string | null, action: Action }>, steadyOffset: { minutes: number, utcOffsetMinutes: number, timezones: Array<string> } | null } | null, outage: { startedAt: string, endedAt: string, jobCount: number, jobs: Array<string> } | null, cohort: { experiment: string, cohort: string, reason: string, actor: string | null } | null } };

export type NotificationFragment = { id: string, type: string, at: string, incident: { id: string, job: string, experiment: string | null, openedAt: string, resolvedAt: string | null, action: Action, cohortCount: number, failingCount: number, breachCount: number, cohorts: Array<{ cohort: string, status: AffectedStatus, runId: string, window: string, deadline: string, state: RunState, finding: Finding | null, revision: string | null, errorCode: string | null, action: Action }>, steadyOffset: { minutes: number, utcOffsetMinutes: number, timezones: Array<string> } | null } | null, outage: { startedAt: string, endedAt: string, jobCount: number, jobs: Array<string> } | null, cohort: { experiment: string, cohort: string, reason: string, actor: string | null } | null };

export type IncidentFragment = { id: string, job: string, experiment: string | null, openedAt: string, resolvedAt: string | null, action: Action, cohortCount: number, failingCount: number, breachCount: number, cohorts: Array<{ cohort: string, status: AffectedStatus, runId: string, window: string, deadline: string, state: RunState, finding: Finding | null, revision: string | null, errorCode: string | null, action: Action }>, steadyOffset: { minutes: number, utcOffsetMinutes: number, timezones: Array<string> } | null };

export type CheckInMutationVariables = Exact<{
  unreachableFor?: string | null | undefined;
  sinceStart?: boolean | null | undefined;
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

export const IncidentFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Incident"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"IncidentSummary"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"job"}},{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"openedAt"}},{"kind":"Field","name":{"kind":"Name","value":"resolvedAt"}},{"kind":"Field","name":{"kind":"Name","value":"action"}},{"kind":"Field","name":{"kind":"Name","value":"cohortCount"}},{"kind":"Field","name":{"kind":"Name","value":"failingCount"}},{"kind":"Field","name":{"kind":"Name","value":"breachCount"}},{"kind":"Field","name":{"kind":"Name","value":"cohorts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"runId"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finding"}},{"kind":"Field","name":{"kind":"Name","value":"revision"}},{"kind":"Field","name":{"kind":"Name","value":"errorCode"}},{"kind":"Field","name":{"kind":"Name","value":"action"}}]}},{"kind":"Field","name":{"kind":"Name","value":"steadyOffset"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"minutes"}},{"kind":"Field","name":{"kind":"Name","value":"utcOffsetMinutes"}},{"kind":"Field","name":{"kind":"Name","value":"timezones"}}]}}]}}]} as unknown as DocumentNode<IncidentFragment, unknown>;
export const NotificationFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Notification"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Notification"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"type"}},{"kind":"Field","name":{"kind":"Name","value":"at"}},{"kind":"Field","name":{"kind":"Name","value":"incident"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Incident"}}]}},{"kind":"Field","name":{"kind":"Name","value":"outage"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"startedAt"}},{"kind":"Field","name":{"kind":"Name","value":"endedAt"}},{"kind":"Field","name":{"kind":"Name","value":"jobCount"}},{"kind":"Field","name":{"kind":"Name","value":"jobs"}}]}},{"kind":"Field","name":{"kind":"Name","value":"cohort"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"reason"}},{"kind":"Field","name":{"kind":"Name","value":"actor"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Incident"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"IncidentSummary"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"job"}},{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"openedAt"}},{"kind":"Field","name":{"kind":"Name","value":"resolvedAt"}},{"kind":"Field","name":{"kind":"Name","value":"action"}},{"kind":"Field","name":{"kind":"Name","value":"cohortCount"}},{"kind":"Field","name":{"kind":"Name","value":"failingCount"}},{"kind":"Field","name":{"kind":"Name","value":"breachCount"}},{"kind":"Field","name":{"kind":"Name","value":"cohorts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"runId"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finding"}},{"kind":"Field","name":{"kind":"Name","value":"revision"}},{"kind":"Field","name":{"kind":"Name","value":"errorCode"}},{"kind":"Field","name":{"kind":"Name","value":"action"}}]}},{"kind":"Field","name":{"kind":"Name","value":"steadyOffset"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"minutes"}},{"kind":"Field","name":{"kind":"Name","value":"utcOffsetMinutes"}},{"kind":"Field","name":{"kind":"Name","value":"timezones"}}]}}]}}]} as unknown as DocumentNode<NotificationFragment, unknown>;
export const DeliveryFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Delivery"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Delivery"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"channel"}},{"kind":"Field","name":{"kind":"Name","value":"tries"}},{"kind":"Field","name":{"kind":"Name","value":"notification"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Notification"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Incident"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"IncidentSummary"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"job"}},{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"openedAt"}},{"kind":"Field","name":{"kind":"Name","value":"resolvedAt"}},{"kind":"Field","name":{"kind":"Name","value":"action"}},{"kind":"Field","name":{"kind":"Name","value":"cohortCount"}},{"kind":"Field","name":{"kind":"Name","value":"failingCount"}},{"kind":"Field","name":{"kind":"Name","value":"breachCount"}},{"kind":"Field","name":{"kind":"Name","value":"cohorts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"runId"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finding"}},{"kind":"Field","name":{"kind":"Name","value":"revision"}},{"kind":"Field","name":{"kind":"Name","value":"errorCode"}},{"kind":"Field","name":{"kind":"Name","value":"action"}}]}},{"kind":"Field","name":{"kind":"Name","value":"steadyOffset"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"minutes"}},{"kind":"Field","name":{"kind":"Name","value":"utcOffsetMinutes"}},{"kind":"Field","name":{"kind":"Name","value":"timezones"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Notification"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Notification"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"type"}},{"kind":"Field","name":{"kind":"Name","value":"at"}},{"kind":"Field","name":{"kind":"Name","value":"incident"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Incident"}}]}},{"kind":"Field","name":{"kind":"Name","value":"outage"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"startedAt"}},{"kind":"Field","name":{"kind":"Name","value":"endedAt"}},{"kind":"Field","name":{"kind":"Name","value":"jobCount"}},{"kind":"Field","name":{"kind":"Name","value":"jobs"}}]}},{"kind":"Field","name":{"kind":"Name","value":"cohort"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"reason"}},{"kind":"Field","name":{"kind":"Name","value":"actor"}}]}}]}}]} as unknown as DocumentNode<DeliveryFragment, unknown>;
export const DueRunFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"DueRun"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Run"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"excuse"}},{"kind":"Field","name":{"kind":"Name","value":"policy"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"mode"}},{"kind":"Field","name":{"kind":"Name","value":"onBreach"}},{"kind":"Field","name":{"kind":"Name","value":"tolerance"}}]}},{"kind":"Field","name":{"kind":"Name","value":"circumstances"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"removed"}},{"kind":"Field","name":{"kind":"Name","value":"duringOutage"}},{"kind":"Field","name":{"kind":"Name","value":"resumedAt"}},{"kind":"Field","name":{"kind":"Name","value":"earlierBreaches"}}]}}]}}]} as unknown as DocumentNode<DueRunFragment, unknown>;
export const RegisterChannelsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"RegisterChannels"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"channels"}},"type":{"kind":"NonNullType","type":{"kind":"ListType","type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ChannelInput"}}}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"registerChannels"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"channels"},"value":{"kind":"Variable","name":{"kind":"Name","value":"channels"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}}]} as unknown as DocumentNode<RegisterChannelsMutation, RegisterChannelsMutationVariables>;
export const LeaseDeliveriesDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"LeaseDeliveries"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"channels"}},"type":{"kind":"NonNullType","type":{"kind":"ListType","type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"CapacityInput"}}}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"leaseDeliveries"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"channels"},"value":{"kind":"Variable","name":{"kind":"Name","value":"channels"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Delivery"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Incident"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"IncidentSummary"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"job"}},{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"openedAt"}},{"kind":"Field","name":{"kind":"Name","value":"resolvedAt"}},{"kind":"Field","name":{"kind":"Name","value":"action"}},{"kind":"Field","name":{"kind":"Name","value":"cohortCount"}},{"kind":"Field","name":{"kind":"Name","value":"failingCount"}},{"kind":"Field","name":{"kind":"Name","value":"breachCount"}},{"kind":"Field","name":{"kind":"Name","value":"cohorts"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"status"}},{"kind":"Field","name":{"kind":"Name","value":"runId"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finding"}},{"kind":"Field","name":{"kind":"Name","value":"revision"}},{"kind":"Field","name":{"kind":"Name","value":"errorCode"}},{"kind":"Field","name":{"kind":"Name","value":"action"}}]}},{"kind":"Field","name":{"kind":"Name","value":"steadyOffset"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"minutes"}},{"kind":"Field","name":{"kind":"Name","value":"utcOffsetMinutes"}},{"kind":"Field","name":{"kind":"Name","value":"timezones"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Notification"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Notification"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"type"}},{"kind":"Field","name":{"kind":"Name","value":"at"}},{"kind":"Field","name":{"kind":"Name","value":"incident"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Incident"}}]}},{"kind":"Field","name":{"kind":"Name","value":"outage"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"startedAt"}},{"kind":"Field","name":{"kind":"Name","value":"endedAt"}},{"kind":"Field","name":{"kind":"Name","value":"jobCount"}},{"kind":"Field","name":{"kind":"Name","value":"jobs"}}]}},{"kind":"Field","name":{"kind":"Name","value":"cohort"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"cohort"}},{"kind":"Field","name":{"kind":"Name","value":"reason"}},{"kind":"Field","name":{"kind":"Name","value":"actor"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Delivery"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Delivery"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"channel"}},{"kind":"Field","name":{"kind":"Name","value":"tries"}},{"kind":"Field","name":{"kind":"Name","value":"notification"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Notification"}}]}}]}}]} as unknown as DocumentNode<LeaseDeliveriesMutation, LeaseDeliveriesMutationVariables>;
export const ReportDeliveryDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"ReportDelivery"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"DeliveryReportInput"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"reportDelivery"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"state"}}]}}]}}]} as unknown as DocumentNode<ReportDeliveryMutation, ReportDeliveryMutationVariables>;
export const CheckInDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"CheckIn"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"unreachableFor"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"Duration"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"sinceStart"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"Boolean"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"checkIn"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"unreachableFor"},"value":{"kind":"Variable","name":{"kind":"Name","value":"unreachableFor"}}},{"kind":"Argument","name":{"kind":"Name","value":"sinceStart"},"value":{"kind":"Variable","name":{"kind":"Name","value":"sinceStart"}}}]}]}}]} as unknown as DocumentNode<CheckInMutation, CheckInMutationVariables>;
export const DueRunsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"DueRuns"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"first"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"dueRuns"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"Variable","name":{"kind":"Name","value":"first"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"now"}},{"kind":"Field","name":{"kind":"Name","value":"nextDeadline"}},{"kind":"Field","name":{"kind":"Name","value":"runs"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"DueRun"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"DueRun"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Run"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"window"}},{"kind":"Field","name":{"kind":"Name","value":"deadline"}},{"kind":"Field","name":{"kind":"Name","value":"state"}},{"kind":"Field","name":{"kind":"Name","value":"finishedAt"}},{"kind":"Field","name":{"kind":"Name","value":"excuse"}},{"kind":"Field","name":{"kind":"Name","value":"policy"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"experiment"}},{"kind":"Field","name":{"kind":"Name","value":"mode"}},{"kind":"Field","name":{"kind":"Name","value":"onBreach"}},{"kind":"Field","name":{"kind":"Name","value":"tolerance"}}]}},{"kind":"Field","name":{"kind":"Name","value":"circumstances"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"removed"}},{"kind":"Field","name":{"kind":"Name","value":"duringOutage"}},{"kind":"Field","name":{"kind":"Name","value":"resumedAt"}},{"kind":"Field","name":{"kind":"Name","value":"earlierBreaches"}}]}}]}}]} as unknown as DocumentNode<DueRunsQuery, DueRunsQueryVariables>;
export const RecordDecisionsDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"RecordDecisions"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"decisions"}},"type":{"kind":"NonNullType","type":{"kind":"ListType","type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"DecisionInput"}}}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"recordDecisions"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"decisions"},"value":{"kind":"Variable","name":{"kind":"Name","value":"decisions"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"runId"}},{"kind":"Field","name":{"kind":"Name","value":"status"}}]}}]}}]} as unknown as DocumentNode<RecordDecisionsMutation, RecordDecisionsMutationVariables>;
