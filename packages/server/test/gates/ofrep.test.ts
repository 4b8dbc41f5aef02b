import { numbered, openOnSqlite, revoke } from '@runledger/test-support/api-helpers';
import { defineRewards, succeedAt } from '@runledger/test-support/rollout';
import { statementsDuring } from '@runledger/test-support/store-probes';
import {
  ADMIN_KEY,
  at,
  describeLedger,
  type TestLedger,
} from '@runledger/test-support/test-ledger';

const bearer = (key: string) => ({ authorization: `Bearer ${key}` });

async function post(ledger: TestLedger, path: string, init: RequestInit = {}) {
  const response = await fetch(`${ledger.url()}/ofrep/v1/evaluate/flags${path}`, {
    method: 'POST',
    headers: bearer(ADMIN_KEY),
    body: '{"context":{"targetingKey":"someone"}}',
    ...init,
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, ...(text && JSON.parse(text)) };
}

/** Resolves to each cohort's `[may-serve, may-advance]` in the bulk response. */
async function bulk(ledger: TestLedger, key = ADMIN_KEY) {
  const values: Record<string, boolean[] | undefined> = {};
  for (const flag of (await post(ledger, '', { headers: bearer(key) })).flags) {
    (values[flag.key.replace(/\/may-\w+$/, '')] ??= []).push(flag.value);
  }
  return values;
}

const removeJob = (ledger: TestLedger, name: string) =>
  ledger.gql(`mutation { removeJob(name: "${name}", reason: "Over.") { name } }`);

/** The cohort `grün` may advance, `b` is rolled back and `c` waits. */
async function withCohorts(opening: Promise<TestLedger>) {
  const ledger = await opening;
  await defineRewards(ledger, { cohorts: ['grün', 'b', 'c'] });
  await succeedAt(ledger, '12:00', 'grün');
  await ledger.rollBack('loot', 'b', 'Bad wording.');
  return ledger;
}

describeLedger('OFREP', (open) => {
  test('many experiments share statements, and a cohort gets only the signal of its own', async () => {
    const ledger = await open();
    const names = numbered(120, 'e');
    const cohortsOf = (name: string) => (name === names[1] ? ['a', ...numbered(600)] : ['a']);
    const define = names.map((name) => ({
      name,
      experiment: name,
      grace: '1h',
      cohorts: cohortsOf(name),
    }));
    await ledger.gql(
      'mutation ($input: ApplyJobsInput!) { applyJobs(input: $input) { __typename } }',
      { input: { define } },
    );
    const expected = Object.fromEntries(
      names.flatMap((name) =>
        cohortsOf(name).map((cohort) => [`${name}/${cohort}`, [true, false]]),
      ),
    );
    for (const [name, rolledBack] of [names.slice(0, 2), names.slice(-2)] as [string, string][]) {
      await ledger.complete({ job: name, cohort: 'a', window: at('11:59') });
      await ledger.rollBack(rolledBack, 'a');
      Object.assign(expected, { [`${name}/a`]: [true, true], [`${rolledBack}/a`]: [false, false] });
    }

    const statements = await statementsDuring(ledger, async () =>
      expect(await bulk(ledger)).toEqual(expected),
    );
    expect(statements.length).toBeLessThan(30);
  });

  test('a flag has its value, variant and signal, however its key is encoded', async () => {
    const ledger = await withCohorts(open());
    for (const path of ['/loot/b/may-serve', '/loot%2Fb%2fmay-serve']) {
      expect(await post(ledger, path)).toMatchObject({
        ...{ status: 200, key: 'loot/b/may-serve', value: false, variant: 'off' },
        ...{ reason: 'TARGETING_MATCH', metadata: { signal: 'ROLLBACK', reason: 'Bad wording.' } },
      });
    }
    const decomposed = 'loot/gru\u0308n/may-advance';
    expect(await post(ledger, `/${encodeURIComponent(decomposed)}`)).toMatchObject({
      key: decomposed,
      value: true,
    });
    expect(await post(ledger, '/loot/z/may-serve')).toMatchObject({
      value: true,
      reason: 'UNKNOWN',
    });
    expect(await post(ledger, '/loot/z/may-advance')).toMatchObject({ value: false });
  });

  test('the bulk response is 304 until a signal changes, even if only time has passed', async () => {
    const ledger = await withCohorts(open());
    expect(await bulk(ledger)).toEqual({
      'loot/grün': [true, true],
      'loot/b': [false, false],
      'loot/c': [true, false],
    });
    const etag = (await post(ledger, '')).headers.get('etag');
    const ask = (given: string) =>
      post(ledger, '', { headers: { ...bearer(ADMIN_KEY), 'if-none-match': given } });
    expect((await ask(etag)).status).toBe(304);
    expect((await ask(`"other", W/${etag}`)).status).toBe(304);

    await ledger.moveClockTo('12:07');
    const changed = await ask(etag);
    expect(changed.headers.get('etag')).not.toBe(etag);
    expect(changed.flags).toContainEqual(
      expect.objectContaining({ key: 'loot/grün/may-advance', value: false }),
    );
  });

  test('a rolled-back cohort is not served after it is removed, or after its job is', async () => {
    const ledger = await withCohorts(open());
    const own = await ledger.withKey('READER', ['rewards']);
    const other = await ledger.withKey('READER', ['mail']);
    const serves = (key: string) => post(ledger, '/loot/b/may-serve', { headers: bearer(key) });

    await defineRewards(ledger, { cohorts: ['c'], reason: 'Dropped.' });
    expect(await serves(own.key)).toMatchObject({ status: 200, value: false });
    expect(await bulk(ledger)).toEqual({ 'loot/b': [false, false], 'loot/c': [true, false] });
    expect(
      await own.gql(
        '{ experiment(name: "loot") { rolledBackCohorts { edges { node { name } } } } }',
      ),
    ).toEqual({ experiment: { rolledBackCohorts: { edges: [{ node: { name: 'b' } }] } } });

    await removeJob(ledger, 'rewards');
    for (const key of [ADMIN_KEY, own.key]) {
      expect(await serves(key)).toMatchObject({ status: 200, value: false });
      expect(await bulk(ledger, key)).toEqual({ 'loot/b': [false, false] });
    }
    const ended = `{ experiment(name: "loot", includeEnded: true) {
      cohorts { edges { node { name } } } rolledBackCohorts { edges { node { name } } } } }`;
    expect((await own.gql(ended)).experiment).toEqual({
      cohorts: { edges: [] },
      rolledBackCohorts: { edges: [{ node: { name: 'b' } }] },
    });
    expect((await other.gql(ended)).experiment).toBeNull();
    expect((await serves(other.key)).status).toBe(403);
    expect(await bulk(ledger, other.key)).toEqual({});
  });

  test('the bulk response has every cohort of an experiment that needs several slices', async () => {
    const ledger = await open();
    await defineRewards(ledger, { schedule: null, cohorts: numbered(5100) });
    await ledger.rollBack('loot', 'c05099');
    const values = Object.entries(await bulk(ledger));
    expect(values).toHaveLength(5100);
    expect(values.filter(([, flags]) => !flags?.[0])).toEqual([['loot/c05099', [false, false]]]);
  });
});

describe('a bad OFREP request', () => {
  const FLAG = '/loot/b/may-serve';

  test('is refused by its key, in either header', async () => {
    const ledger = await withCohorts(openOnSqlite());
    const [reader, ping] = [await ledger.withKey('READER'), await ledger.withKey('PING')];
    const statuses = async (headers: Record<string, string>) => [
      (await post(ledger, FLAG, { headers })).status,
      (await post(ledger, '', { headers })).status,
    ];
    expect(await statuses({ 'x-api-key': reader.key })).toEqual([200, 200]);
    expect(await statuses({ 'x-api-key': reader.key, ...bearer('of-a-proxy') })).toEqual([
      200, 200,
    ]);
    expect(await statuses({})).toEqual([401, 401]);
    expect(await statuses(bearer(ping.key))).toEqual([403, 403]);
    await revoke(ledger, reader.id);
    expect(await statuses({ 'x-api-key': reader.key })).toEqual([401, 401]);
  });

  test("gets the protocol's error code", async () => {
    const ledger = await withCohorts(openOnSqlite());
    for (const key of [
      '',
      'loot/b',
      'loot//may-serve',
      'loot/b/may-serve/',
      'lot/b/may-serve',
      '%',
    ]) {
      const expected = { status: 404, key, errorCode: 'FLAG_NOT_FOUND' };
      expect(await post(ledger, `/${key}`)).toMatchObject(expected);
    }
    const bodies = [
      ['{"context":', 'PARSE_ERROR', 'not valid JSON'],
      ['{"context":"a"}', 'INVALID_CONTEXT', 'must have the form'],
      [JSON.stringify({ context: { a: 'x'.repeat(70_000) } }), 'INVALID_CONTEXT', 'over 64 KiB'],
    ] as const;
    for (const [body, errorCode, cause] of bodies) {
      const expected = { status: 400, errorCode, errorDetails: expect.stringContaining(cause) };
      expect(await post(ledger, FLAG, { body })).toMatchObject({ ...expected, key: FLAG.slice(1) });
      expect(await post(ledger, '', { body })).toMatchObject(expected);
    }
    for (const body of ['', '{}', '{"context":null}']) {
      expect((await post(ledger, FLAG, { body })).status).toBe(200);
    }
    expect((await fetch(`${ledger.url()}/ofrep/v1/evaluate/flags`)).status).toBe(405);
    expect(ledger.internals().admission.usage.permits).toBe(0);
    expect(ledger.logged).toEqual([]);
  });

  test('gets 429 while its key has too many requests in progress', async () => {
    const ledger = await withCohorts(openOnSqlite());
    const { admission, keys } = ledger.internals();
    const permit = admission.admit(await keys.authenticate(ADMIN_KEY));
    permit.grow(64 * 2 ** 20 - admission.usage.bytes);
    const refused = await post(ledger, FLAG);
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
    permit.release();
    expect((await post(ledger, FLAG)).status).toBe(200);
  });

  test('for more than 50,000 cohorts at once is refused, with the limit', async () => {
    const ledger = await openOnSqlite();
    for (const name of numbered(6, 'e')) {
      await ledger.define({ name, experiment: name, grace: '1h', cohorts: numbered(8400) });
    }
    expect(await post(ledger, '')).toMatchObject({
      status: 400,
      errorDetails: expect.stringContaining('more than 50000 cohorts'),
    });
  });
});
