import { getNamedType, isLeafType } from 'graphql';
import { schema } from '../src/graphql/schema/index.ts';
import { codeOf, follow, latestCursor, openOnSqlite, sseClient } from './api-helpers.ts';
import { at } from './test-ledger.ts';

const ROLES = ['READER', 'WORKER', 'WATCHDOG', 'ADMIN', 'PING'];
const ID = `"rewards/default/${at('12:00')}"`;
const RUN = 'run: { job: "rewards" }';
const ATTEMPT = `${RUN}, attemptKey: "an-attempt"`;
const COHORT = '(experiment: "loot", cohort: "default", reason: "Why not.")';

/** For each root field: the role that it takes beside ADMIN, and its arguments. */
const RULES: Record<string, Record<string, [role: string, args?: string]>> = {
  query: {
    apiKeys: ['ADMIN'],
    channels: ['any'],
    decisions: ['any'],
    deliveries: ['any'],
    dueRuns: ['any'],
    durations: ['any', '(job: "rewards")'],
    events: ['any'],
    experiment: ['any', '(name: "loot")'],
    experiments: ['any'],
    gate: ['any', '(experiment: "loot")'],
    graceAdvice: ['any', '(job: "rewards")'],
    holds: ['any'],
    incident: ['any', '(id: 1)'],
    incidents: ['any'],
    job: ['any', '(name: "rewards")'],
    jobCount: ['any'],
    jobs: ['any'],
    latestCursor: ['any'],
    now: ['any'],
    outages: ['any'],
    pauses: ['any'],
    previewSchedule: ['any', `(schedule: { every: "5m" }, after: "${at('12:00')}", count: 1)`],
    run: ['any', `(id: ${ID})`],
    runs: ['any'],
    shadowReport: ['any'],
    slo: ['any', '(job: "rewards")'],
    status: ['any'],
    viewer: ['any'],
  },
  subscription: {
    events: ['any', '(after: "START")'],
    overdueRuns: ['any', '(after: "START")'],
  },
  mutation: {
    defineJob: ['WORKER', '(input: { name: "other", grace: "1m" })'],
    applyJobs: ['WORKER', '(input: { define: [{ name: "other", grace: "2m" }] })'],
    expectRun: ['WORKER', `(input: { ${RUN} })`],
    expectWindow: ['WORKER', '(input: { job: "rewards" })'],
    skipRun: ['WORKER', `(input: { ${RUN}, code: "HOLIDAY" })`],
    startRun: ['WORKER', `(input: { ${ATTEMPT} })`],
    renewLease: ['WORKER', `(input: { ${ATTEMPT} })`],
    timeOutRun: ['WORKER', `(input: { ${ATTEMPT} })`],
    resolveRun: ['WORKER', `(input: { id: ${ID}, committed: false, reason: "Looked." })`],
    failRun: ['WORKER', `(input: { ${ATTEMPT}, errorCode: "BROKEN" })`],
    completeRun: ['WORKER', `(input: { ${ATTEMPT} })`],
    reportRuns: ['WORKER', `(reports: [{ complete: { ${ATTEMPT} } }])`],
    recordDecisions: ['WATCHDOG', '(decisions: [])'],
    checkIn: ['WATCHDOG'],
    registerChannels: ['WATCHDOG', '(channels: [{ name: "chat" }])'],
    leaseDeliveries: ['WATCHDOG', '(channels: [{ channel: "chat", count: 1 }])'],
    reportDelivery: ['WATCHDOG', '(input: { id: "1/chat", try: 1, outcome: SENT })'],
    removeChannel: ['ADMIN', '(name: "chat", reason: "Unused.")'],
    acknowledgeIncident: ['ADMIN', '(id: 1, reason: "On it.")'],
    pauseJobs: ['ADMIN', '(input: { jobs: "rewards", reason: "Maintenance." })'],
    endPauses: ['ADMIN', '(jobs: "rewards", reason: "Done.")'],
    freezeCohort: ['ADMIN', COHORT],
    rollBackCohort: ['ADMIN', COHORT],
    resumeCohort: ['ADMIN', COHORT],
    removeJob: ['ADMIN', '(name: "other")'],
    createSignInLink: ['any'],
    createApiKey: ['ADMIN', '(input: { name: "more", role: ADMIN })'],
    revokeApiKey: ['ADMIN', '(id: "unknown")'],
  },
};

const fieldsOf = (operation: string) => schema.getRootType(operation as any)!.getFields();

test.each(Object.keys(RULES))('every field of %s has a rule on who may use it', (operation) => {
  expect(Object.keys(RULES[operation]).sort()).toEqual(Object.keys(fieldsOf(operation)).sort());
});

test('each role may use the root fields of its work, and a refusal writes nothing', async () => {
  const ledger = await openOnSqlite();
  const start = await latestCursor(ledger);
  await ledger.define({
    name: 'rewards',
    schedule: { every: '5m' },
    grace: '1m',
    experiment: 'loot',
  });
  await ledger.advanceTo('12:01');
  await ledger.decide();
  await ledger.resume('loot', 'default');
  await ledger.advanceTo('12:05');
  const holders = await Promise.all(ROLES.map((role) => ledger.withKey(role)));

  for (const [operation, rules] of Object.entries(RULES)) {
    for (const [field, [needed, args = '']] of Object.entries(rules)) {
      const isLeaf = isLeafType(getNamedType(fieldsOf(operation)[field].type));
      const query = `${operation} { ${field}${args.replace('START', start)} ${isLeaf ? '' : '{ __typename }'} }`;

      for (const [index, role] of ROLES.entries()) {
        const before = await latestCursor(ledger);
        const code = await codeOf(
          operation === 'subscription'
            ? follow(sseClient(ledger.url, holders[index].key), query).take(1)
            : holders[index].gql(query),
        );
        const allowed =
          (needed === 'any' && role !== 'PING') || role === needed || role === 'ADMIN';
        const expected = allowed ? /^(OK|CONFLICT|NOT_FOUND)$/ : /^FORBIDDEN$/;
        expect({ field, role, code }).toEqual({
          field,
          role,
          code: expect.stringMatching(expected),
        });
        if (!allowed) expect(await latestCursor(ledger)).toBe(before);
      }
    }
  }
  expect(ledger.logged).toEqual([]);
});

test('only an admin of every job sees the events about keys', async () => {
  const ledger = await openOnSqlite();
  const others = [await ledger.withKey('READER'), await ledger.withKey('ADMIN', ['rewards'])];
  expect(await ledger.events()).toMatchObject([{ type: 'KEY_CREATED' }, { type: 'KEY_CREATED' }]);
  for (const holder of others) expect(await holder.events()).toEqual([]);
});
