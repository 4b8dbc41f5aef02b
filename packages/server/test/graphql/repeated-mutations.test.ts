import { jest } from '@jest/globals';
import { follow, openOnSqlite, wsClient } from '@runledger/test-support/api-helpers';
import { afterTest } from '@runledger/test-support/databases';
import { ADMIN_KEY, type TestLedger } from '@runledger/test-support/test-ledger';
import { RepeatedMutations } from '../../src/graphql/repeated-mutations.ts';

const REPORT = `mutation Report($reports: [ReportInput!]!) {
  reportRuns(reports: $reports) { run { id state } error { code } }
}`;
const complete = { run: { job: 'job' }, attemptKey: 'attempt-1' };
const valid = { query: REPORT, variables: { reports: [{ complete }] } };

async function openWithJob() {
  const ledger = await openOnSqlite();
  await ledger.define({ name: 'job', schedule: { every: '5m' }, grace: '1m' });
  await ledger.advanceTo('12:00');
  return ledger;
}

/** Returns a function that sends a request, and also tells whether it was answered without yoga. */
function senderFor(ledger: TestLedger) {
  const serve = jest.spyOn(RepeatedMutations.prototype, 'serve');
  afterTest(() => jest.restoreAllMocks());
  return async (body: object, headers = {}) => {
    const response = await fetch(`${ledger.url()}/graphql`, {
      method: 'POST',
      body: JSON.stringify(body),
      headers: {
        authorization: `Bearer ${ADMIN_KEY}`,
        'content-type': 'application/json',
        ...headers,
      },
    });
    const { date, ...otherHeaders } = Object.fromEntries(response.headers);
    return {
      answer: { status: response.status, headers: otherHeaders, text: await response.text() },
      isDirect: await serve.mock.results.at(-1)!.value,
    };
  };
}

test('a repeated mutation skips yoga, and gets the same response for every Accept header', async () => {
  const ledger = await openWithJob();
  const send = senderFor(ledger);
  for (const [accept, isDirect] of [
    ['*/*', true],
    ['application/graphql-response+json, application/json', true],
    ['application/graphql-response+json', true],
    ['text/event-stream', false],
    ['image/png', false],
  ]) {
    const first = await send(valid, { accept });
    expect(first.isDirect).toBe(false);
    expect(await send(valid, { accept })).toEqual({ answer: first.answer, isDirect });
  }
  expect(ledger.internals().admission.usage).toEqual({ permits: 0, bytes: 0 });
});

test('a bad request gets the same response, whether or not its mutation is known', async () => {
  const ledger = await openWithJob();
  const send = senderFor(ledger);
  const { createApiKey } = await ledger.gql(
    'mutation { createApiKey(input: { name: "reader", role: READER }) { secret } }',
  );
  const rows: [object, object?][] = [
    [{ variables: undefined }],
    [{ variables: [] }],
    [{ variables: { reports: [{ complete, renew: complete }] } }],
    [{ variables: { reports: [{ complete: { ...complete, counts: { rows: 'many' } } }] } }],
    [{ variables: { reports: Array(1001).fill({ complete }) } }],
    [{ operationName: 'Other' }],
    [{ extensions: 7 }],
    [{ unknown: true }],
    [{}, { authorization: 'Bearer unknown' }],
    [{}, { authorization: `Bearer ${createApiKey.secret}` }],
    [{}, { 'content-type': 'text/plain' }],
  ];
  for (const [index, [change, headers]] of rows.entries()) {
    const fresh = { ...valid, query: `${REPORT} # ${index}` };
    const { answer } = await send({ ...fresh, ...change }, headers);
    expect(JSON.parse(answer.text).errors).not.toHaveLength(0);
    await send(fresh);
    expect((await send(fresh)).isDirect).toBe(true);
    expect((await send({ ...fresh, ...change }, headers)).answer).toEqual(answer);
  }
  expect(ledger.internals().admission.usage).toEqual({ permits: 0, bytes: 0 });
  expect(ledger.logged).toEqual([]);
});

test('a repeated mutation that fails part-way runs only once', async () => {
  const ledger = await openWithJob();
  const query = `mutation ($name: String!, $input: CompleteRunInput!) {
    createApiKey(input: { name: $name, role: READER }) { secret }
    completeRun(input: $input) { id }
  }`;
  await ledger.gql(query, { name: 'first', input: complete });
  const write = jest.spyOn(ledger.internals(), 'write');
  const input = { ...complete, run: { job: 'other' } };
  await expect(ledger.gql(query, { name: 'second', input })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
  expect(write).toHaveBeenCalledTimes(2);
});

test('a report over a WebSocket is accepted from a worker whose clock is wrong', async () => {
  const ledger = await openWithJob();
  const reports = [{ complete: { ...complete, times: { sentAt: '2020-01-01T00:00:00Z' } } }];
  const results = await follow(wsClient(ledger.url, ADMIN_KEY), REPORT, { reports }).take(1);
  expect(results).toMatchObject([[{ run: { state: 'SUCCEEDED' } }]]);
});
