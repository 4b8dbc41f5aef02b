import { HttpResponse } from 'msw';
import { aRun, DEADLINE, shift } from '../test/due-run.ts';
import { broken, refusal, type Request, watchFor } from '../test/stub-ledger.ts';

const isReport = ({ variables }: Request) => Boolean(variables.unreachableFor);

/** The stretch that the ledger was last told of before the first decision. */
function reportedBeforeDeciding(requests: Request[]) {
  const decision = requests.findIndex(({ name }) => name === 'RecordDecisions');
  expect(decision).toBeGreaterThan(0);
  const report = requests.slice(0, decision).findLast(isReport);
  return report && { from: report.at - parseInt(report.variables.unreachableFor), to: report.at };
}

describe('a watchdog that is answered promptly', () => {
  it('checks in, and reports no break', async () => {
    const { sent } = await watchFor(10_000, { runs: [aRun()], delay: () => 2000 });

    expect(sent('CheckIn').length).toBeGreaterThan(1);
    expect(sent('CheckIn').filter(isReport)).toEqual([]);
  });
});

describe('a watchdog whose key is refused for a while', () => {
  it('reports no break, since the ledger could be heard', async () => {
    const { sent } = await watchFor(10_000, {
      intercept: ({ at }) => (at >= 1000 && at < 6000 ? refusal('UNAUTHENTICATED') : undefined),
    });

    expect(sent('CheckIn').filter(isReport)).toEqual([]);
  });
});

describe('a break', () => {
  it.each([
    ['broken connections', broken],
    ["a proxy's 502", () => new HttpResponse('Bad gateway', { status: 502 })],
    ['a ledger without its database', () => refusal('UNAVAILABLE')],
    ["a GraphQL gateway's internal error", () => refusal('INTERNAL_SERVER_ERROR')],
    [
      "a gateway's own error in JSON",
      () => HttpResponse.json({ errors: [{ message: 'No such route.' }] }, { status: 404 }),
    ],
  ])('by %s is reported whole, before any decision', async (_, answer) => {
    const { requests } = await watchFor(10_000, {
      now: shift(DEADLINE, -4000),
      runs: [aRun()],
      intercept: ({ at }) => (at >= 1000 && at < 6000 ? answer() : undefined),
    });

    const { from, to } = reportedBeforeDeciding(requests)!;
    expect(from).toBe(900); // The last answer before the break.
    expect(to).toBeGreaterThanOrEqual(6000);
    expect(requests.filter((request) => request.at >= 6000 && isReport(request))).toHaveLength(1);
  });
});

describe('a watchdog that starts during a break', () => {
  it('says so of that break, and of no later one', async () => {
    const { sent } = await watchFor(20_000, {
      intercept: ({ at }) => (at < 5000 || (at >= 10_000 && at < 15_000) ? broken() : undefined),
    });

    const heard = sent('CheckIn').filter(({ at }) => at % 10_000 >= 5000);
    expect(heard.filter(isReport).map(({ variables }) => variables.sinceStart)).toEqual([
      true,
      false,
    ]);
  });
});

describe('an answer that takes over two seconds', () => {
  const slow = (name: string, nth: number) => (request: Request) =>
    request.name === name && request.nth === nth ? 2001 : 0;

  it('is reported before the runs in it are decided', async () => {
    const { requests } = await watchFor(5000, { runs: [aRun()], delay: slow('DueRuns', 1) });

    expect(reportedBeforeDeciding(requests)).toEqual({ from: 0, to: 2001 });
  });

  it('is reported even if it answers the last check-in before a decision', async () => {
    const { requests } = await watchFor(5000, {
      runs: [aRun()],
      delay: (request) => (request.name === 'DueRuns' ? 600 : slow('CheckIn', 2)(request)),
    });

    expect(reportedBeforeDeciding(requests)).toEqual({ from: 600, to: 2601 });
  });

  it('is reported again if it held up the report of a break', async () => {
    const { requests } = await watchFor(10_000, {
      runs: [aRun()],
      delay: (request) => slow('DueRuns', 1)(request) + slow('CheckIn', 2)(request),
    });

    expect(reportedBeforeDeciding(requests)).toEqual({ from: 0, to: 4002 });
  });

  it('does not keep a breach from being decided, even if every answer is that slow', async () => {
    const { requests } = await watchFor(20_000, { runs: [aRun()], delay: () => 2500 });

    expect(reportedBeforeDeciding(requests)).toMatchObject({ from: 0 });
  });
});
