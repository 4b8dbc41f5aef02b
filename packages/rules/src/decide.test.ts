import { clearsItself, decide } from './decide.ts';

const RUN = {
  ...{ window: 1000, deadline: 2000, state: 'SCHEDULED', excuse: null },
  ...{ errorCode: null, startedAt: null, finishedAt: null },
} as const;
const SETTINGS = {
  experiment: 'loot',
  onBreach: 'ROLLBACK',
  onWidespread: 'FREEZE',
  tolerance: 0,
} as const;
const ALONE = {
  ...{ controlOnTime: null, cohorts: 1, silent: 1, notStarted: 1 },
  ...{ ownWindows: false, firstBreach: true, controlSilentElsewhere: false, silentJobs: 0 },
};
const CIRCUMSTANCES = {
  ...{ removed: false, resumedAt: null, earlierBreaches: 0, beforeDefinition: false },
  ...{ isControl: false, upstream: [], duringOutage: false, peers: null },
};

/** The three inputs have different field names, so one object can hold changes to all of them. */
const ruling = (changes: any) =>
  decide({ ...RUN, ...changes }, { ...SETTINGS, ...changes }, { ...CIRCUMSTANCES, ...changes });

const SATISFIED = { standing: 'SUCCEEDED', peerOnTime: false };

const RULES = [
  ['NO_EXPERIMENT', 'ALERT', { experiment: null }],
  ['REMOVED', 'ALERT', { removed: true }],
  ['BEFORE_RESUME', 'ALERT', { resumedAt: 1001 }],
  ['TOLERATED', 'ALERT', { tolerance: 2, earlierBreaches: 1 }],
  ['BEFORE_DEFINITION', 'ALERT', { beforeDefinition: true }],
  ['CONTROL', 'FREEZE', { isControl: true }],
  ['UPSTREAM', 'FREEZE', { upstream: [SATISFIED, { standing: 'FAILED', peerOnTime: false }] }],
  ['OUTAGE', 'FREEZE', { duringOutage: true }],
  ['WIDESPREAD', 'FREEZE', { peers: { ...ALONE, controlOnTime: false } }],
  ['ISOLATED', 'ROLLBACK', {}],
] as const;

describe.each(RULES)('the rule %s', (rule, action, facts) => {
  it(`gives ${action}, and comes before every later rule`, () => {
    const later = RULES.slice(RULES.findIndex(([each]) => each === rule)).map((each) => each[2]);
    expect(ruling(facts)).toMatchObject({ rule, action });
    expect(ruling(Object.assign({}, ...later))).toMatchObject({ rule, action });
  });

  it('is capped by onBreach', () => {
    expect(ruling({ ...facts, onBreach: 'ALERT' })).toMatchObject({ rule, action: 'ALERT' });
  });

  it(`gives a freeze that clears itself only if the trouble is shared`, () => {
    const isShared = ['CONTROL', 'UPSTREAM', 'OUTAGE', 'WIDESPREAD'].includes(rule);
    expect(clearsItself(ruling({ ...facts, onBreach: 'FREEZE' }))).toBe(isShared);
  });
});

it.each([
  ['its window opened just as the cohort was resumed', { resumedAt: 1000 }],
  ['its upstream succeeded', { upstream: [SATISFIED] }],
  ['a peer did without its upstream', { upstream: [{ standing: 'FAILED', peerOnTime: true }] }],
  ['its tolerance is used up', { tolerance: 2, earlierBreaches: 2 }],
  ['its worker reported a failure during an outage', { state: 'FAILED', duringOutage: true }],
])('a breach rolls back if %s', (_, facts) => {
  expect(ruling(facts)).toMatchObject({ rule: 'ISOLATED', action: 'ROLLBACK' });
});

it('onWidespread ROLLBACK rolls back a treatment, and never the control', () => {
  const facts = { onWidespread: 'ROLLBACK', peers: { ...ALONE, controlOnTime: false } };
  expect(ruling(facts)).toMatchObject({ rule: 'WIDESPREAD', action: 'ROLLBACK' });
  expect(clearsItself(ruling(facts))).toBe(false);
  expect(ruling({ ...facts, isControl: true }).action).toBe('FREEZE');
});

describe('the comparison with peers', () => {
  const RUNS = {
    'never started': {},
    'started after its deadline': { state: 'RUNNING', startedAt: 2001 },
    running: { state: 'RUNNING', startedAt: 1000 },
    lapsed: { state: 'UNCERTAIN', errorCode: 'LEASE_EXPIRED', startedAt: 1000 },
    late: { state: 'SUCCEEDED', startedAt: 1000, finishedAt: 2001 },
    failed: { state: 'FAILED', errorCode: 'BROKEN' },
    'timed out': { state: 'UNCERTAIN', errorCode: 'TIMEOUT' },
  };
  const controlOnTime = (notStarted: number, cohorts: number, firstBreach = true) => ({
    ...{ controlOnTime: true, notStarted, silent: notStarted, cohorts, firstBreach },
  });

  it.each([
    ['never started', { controlOnTime: false }, 'WIDESPREAD'],
    ['failed', { controlOnTime: false }, 'WIDESPREAD'],
    ['late', { controlOnTime: false }, 'WIDESPREAD'],
    ['never started', controlOnTime(3, 5), 'WIDESPREAD'],
    ['started after its deadline', controlOnTime(3, 5), 'WIDESPREAD'],
    ['never started', controlOnTime(3, 6), 'ISOLATED'],
    ['never started', controlOnTime(2, 3), 'ISOLATED'],
    ['never started', controlOnTime(3, 5, false), 'ISOLATED'],
    ['running', controlOnTime(3, 5), 'ISOLATED'],
    ['never started', { ...controlOnTime(1, 2), silentJobs: 9 }, 'ISOLATED'],

    ['never started', { silent: 2, cohorts: 2 }, 'WIDESPREAD'],
    ['lapsed', { silent: 3, cohorts: 5 }, 'WIDESPREAD'],
    ['late', { silent: 3, cohorts: 5 }, 'WIDESPREAD'],
    ['running', { silent: 3, cohorts: 6 }, 'ISOLATED'],
    ['running', { silent: 2, cohorts: 3 }, 'ISOLATED'],
    ['failed', { silent: 4, cohorts: 5 }, 'ISOLATED'],
    ['timed out', { silent: 4, cohorts: 5 }, 'ISOLATED'],
    ['never started', { silent: 1, cohorts: 2, silentJobs: 9 }, 'ISOLATED'],

    ['never started', { controlSilentElsewhere: true }, 'WIDESPREAD'],
    ['failed', { controlSilentElsewhere: true }, 'ISOLATED'],
    ['never started', { silentJobs: 3 }, 'WIDESPREAD'],
    ['never started', { silentJobs: 2 }, 'ISOLATED'],
    ['failed', { silentJobs: 3 }, 'ISOLATED'],
    ['never started', {}, 'ISOLATED'],
  ] as const)('a run that is %s, with the peers %j, is %s', (run, peers, rule) => {
    expect(ruling({ ...RUNS[run], peers: { ...ALONE, ...peers } }).rule).toBe(rule);
  });
});
