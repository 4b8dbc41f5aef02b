import { aRun, networkError, stubLedger, WINDOW } from '../test/stub-ledger.ts';
import { LedgerUnavailableError } from './index.ts';

test.each([
  ['job', 'backup', { name: 'backup' }],
  ['run', 'backup/default/now', { window: WINDOW }],
  ['previewSchedule', { every: '5m' }, [WINDOW]],
  ['defineJob', { name: 'backup' }, { version: 1 }],
  ['expectRun', { run: { job: 'backup' } }, { state: 'SCHEDULED' }],
  ['expectWindow', { job: 'backup' }, { at: WINDOW }],
])('%s is safe to repeat, and so is retried', async (name, input, answer) => {
  const { ledger, time } = stubLedger({ [name]: [networkError, undefined] });
  expect(await time.runUntil((ledger as any)[name](input))).toMatchObject(answer);
});

test.each([
  ['resolveRun', { id: 'x', committed: true, reason: 'Looked.' }, { state: 'SUCCEEDED' }],
  ['resumeCohort', { experiment: 'rent', cohort: 'a', reason: 'Fixed.' }, { signal: 'WAIT' }],
  ['resumeCohorts', { experiment: 'rent', incident: '7', reason: 'Fixed.' }, { count: 2 }],
])('%s is sent once', async (name, input, answer) => {
  const { ledger } = stubLedger({ [name]: [networkError, undefined] });
  await expect((ledger as any)[name](input)).rejects.toThrow(LedgerUnavailableError);
  expect(await (ledger as any)[name](input)).toMatchObject(answer);
});

test.each(['addCohorts', 'removeCohorts'] as const)(
  '%s is retried, with its reason',
  async (name) => {
    const { ledger, time, sent } = stubLedger({ [name]: [networkError, undefined] });
    const change = await time.runUntil(ledger[name]('backup', ['b'], { reason: 'Asked.' }));
    expect(change).toMatchObject({ changed: ['b'] });
    expect(sent(name)).toEqual(Array(2).fill({ job: 'backup', cohorts: ['b'], reason: 'Asked.' }));
  },
);

test('runs are paginated', async () => {
  const page = { edges: [{ node: aRun() }], pageInfo: { hasNextPage: true, endCursor: 'c' } };
  const { ledger, sent } = stubLedger({ runs: [page, undefined] });
  const { runs, next } = await ledger.runs({ job: 'backup', first: 1 });
  expect(runs).toMatchObject([{ window: WINDOW }]);
  expect(await ledger.runs({ after: next })).toEqual({ runs: [], next: undefined });
  expect(sent('runs')).toEqual([
    { filter: { job: 'backup' }, first: 1 },
    { filter: {}, after: 'c' },
  ]);
});

test("defineJob gives cron this process's zone, and can still clear a schedule", async () => {
  const { ledger, sent } = stubLedger();
  await ledger.defineJob({ name: 'backup', schedule: { cron: '0 2 * * *' } });
  await ledger.defineJob({ name: 'backup', schedule: null });
  expect(sent('defineJob').map(({ schedule }) => schedule)).toEqual([
    { cron: '0 2 * * *', timezone: 'Europe/Berlin' },
    null,
  ]);
});
