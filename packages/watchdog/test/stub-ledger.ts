import { http, HttpResponse } from 'msw';
import { setupServer } from 'msw/node';
import type { DueRun } from '../src/evaluate.ts';
import { watch } from '../src/watch.ts';
import { DEADLINE, shift } from './due-run.ts';

const ORIGIN = 'http://ledger.test';

const network = setupServer();
beforeAll(() => network.listen({ onUnhandledRequest: 'error' }));
afterEach(() => network.resetHandlers());
afterAll(() => network.close());

export const broken = () => HttpResponse.error();
export const refusal = (code: string) =>
  HttpResponse.json({ errors: [{ message: `Refused: ${code}.`, extensions: { code } }] });

export interface Request {
  name: 'CheckIn' | 'DueRuns' | 'RecordDecisions';
  variables: any;
  /** Milliseconds since the watch began. */
  at: number;
  /** Which request of that name it is, from 1. */
  nth: number;
}

interface Script {
  /** The ledger's clock when the watch begins. */
  now?: string;
  runs?: DueRun[];
  /** How many milliseconds the answer takes. */
  delay?: (request: Request) => number;
  /** An answer in the place of the usual one. */
  intercept?: (request: Request) => Response | undefined;
  /** The status of the decisions in each RecordDecisions. After these, RECORDED. */
  statuses?: string[];
  /** Called as each request arrives, with the undecided runs. */
  onRequest?: (request: Request, runs: DueRun[]) => void;
}

/** Watches a stub ledger for so many milliseconds of a clock that moves only when it is waited on. */
export async function watchFor(length: number, script: Script = {}) {
  const { now = DEADLINE, statuses = [] } = script;
  let { runs = [] } = script;
  let elapsed = 0;
  const requests: Request[] = [];
  const lines: any[] = [];
  const stop = new AbortController();
  const sent = (name: Request['name']) => requests.filter((request) => request.name === name);

  const answers = {
    CheckIn: () => ({ checkIn: shift(now, elapsed) }),
    DueRuns() {
      const at = shift(now, elapsed);
      const coming = runs.map(({ deadline }) => deadline).filter((deadline) => deadline > at);
      const due = runs.filter(({ deadline }) => deadline <= at);
      return { dueRuns: { now: at, nextDeadline: coming.sort()[0] ?? null, runs: due } };
    },
    RecordDecisions({ decisions }: any) {
      const status = statuses.shift() ?? 'RECORDED';
      const ids: string[] = decisions.map(({ runId }: any) => runId);
      if (status !== 'STALE') runs = runs.filter(({ id }) => !ids.includes(id));
      return { recordDecisions: ids.map((runId) => ({ runId, status })) };
    },
  };

  network.use(
    http.post(`${ORIGIN}/graphql`, async ({ request: incoming }) => {
      const { operationName: name, variables }: any = await incoming.json();
      const request: Request = { name, variables, at: elapsed, nth: sent(name).length + 1 };
      if (requests.push(request) > 500) stop.abort(new Error('The watchdog spins.'));
      script.onRequest?.(request, runs);
      elapsed += script.delay?.(request) ?? 0;
      const answer = script.intercept?.(request);
      return answer ?? HttpResponse.json({ data: answers[request.name](variables) });
    }),
  );

  const write = (level: string) => (fields: object, message: string) =>
    void lines.push({ level, message, ...fields });

  await watch({
    url: ORIGIN,
    key: 'a-watchdog-key',
    signal: stop.signal,
    log: { info: write('info'), warn: write('warn'), error: write('error') },
    clock: {
      monotonic: () => elapsed,
      sleep(milliseconds) {
        elapsed += Math.max(0, milliseconds);
        if (elapsed > length) stop.abort('done');
        return Promise.resolve();
      },
    },
  });
  if (stop.signal.reason !== 'done') throw stop.signal.reason;

  return { requests, sent, lines };
}
