import type { Task } from './task.ts';

/** The kinds of worker that the simulation has. Its summary says how many seeds had each. */
const KINDS: Record<string, (task: Task) => unknown> = {
  'plain work': ({ call }) => !call.guarded,
  'guarded work': ({ call }) => call.guarded,
  reportCohorts: ({ call }) => call.client === 'reportCohorts',
  exec: ({ call }) => call.client === 'exec',
  pings: ({ call }) => call.client === 'ping',
  'a replica that skips': ({ plan, isFollower }) => isFollower && plan.others === 'skip',
  'a replica that skips as elsewhere': ({ plan, isFollower }) =>
    isFollower && plan.others !== 'skip',
  'a new revision': ({ plan, call }) => plan.deploy === 'revision' && call.revision === 'v2',
  'a new cohort list': ({ plan, call }) => plan.deploy === 'cohorts' && call.revision === 'v2',
  'blocking work': ({ plan }) => plan.blocks && plan.flakiness > 0,
  'a fast clock that names its window': ({ call, window }) =>
    window && call.process.machine.clockSkew > 400,
  'a minimum count': ({ plan }) => plan.definition.atLeast,
  'a tolerance': ({ plan }) => plan.definition.tolerance,
  'cohorts on several machines': ({ plan }) => plan.others === 'run their share',
  'a named control': ({ plan }) => plan.definition.control,
  'a cohort called control': ({ plan }) =>
    plan.definition.experiment && plan.definition.cohorts!.includes('control'),
  'another onWidespread': ({ plan }) => plan.definition.onWidespread !== 'FREEZE',
  'a fallback': ({ plan, call }) => plan.fallbackFlakiness !== null && call.client !== 'exec',
  'a fallback in exec': ({ plan, call }) =>
    plan.fallbackFlakiness !== null && call.client === 'exec',
  'an idempotent fallback': ({ plan, call }) => plan.fallbackFlakiness !== null && call.idempotent,
  'a listener': ({ plan }) => plan.listens,
  'a bake time': ({ plan }) => plan.definition.advanceAfter! > 1,
  'a job that runs after another': ({ plan }) => plan.definition.after,
  'a within job': ({ plan }) => plan.definition.schedule?.within,
};

export const WORKER_KINDS = Object.keys(KINDS);

export const kindsOf = (task: Task) => WORKER_KINDS.filter((kind) => KINDS[kind]!(task));
