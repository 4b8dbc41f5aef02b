export { type Action, ACTIONS, isHarsher, softerOf } from './action.ts';
export {
  type Finding,
  hasReportedFailure,
  isBreach,
  isOnTime,
  isSilent,
  type Progress,
  RUN_STATES,
  type RunFacts,
  type RunState,
} from './breach.ts';
export {
  type Circumstances,
  clearsItself,
  decide,
  type Rule,
  RULES,
  type Ruling,
  type Settings,
} from './decide.ts';
export { isExplainedByOutage } from './outage.ts';
export { type Peers, type Standing, standingOf } from './peers.ts';
export { MAX_REPORT_WAIT_MS, reportWaitFor } from './report-wait.ts';
export {
  isBlocking,
  isUpstreamTrouble,
  neededBy,
  type Upstream,
  UPSTREAM_STANDINGS,
  type UpstreamStanding,
  upstreamStandingOf,
} from './upstream.ts';
