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

export const networkError = () => HttpResponse.error();
export const refusal = (code: string) =>
  HttpResponse.json({ errors: [{ message: `Refused: ${code}.`, extensions: { code } }] });

export interface Request {
  name: 'CheckIn' | 'DueRuns' | 'RecordDecisions' | 'BreachWaiting';
  variables: any;
  /** Milliseconds since the watch began. */
  at: number;
  /** Its position among the requests with the same name, counting from 1. */
  nth: number;
}

interface StubOptions {
  /** The ledger's clock when the watch begins. */
  now?: string;
  runs?: DueRun[];
  /** How many milliseconds the response takes. */
  delay?: (request: Request) => number;
  /** Returns a response to send instead of the normal one. */
  intercept?: (request: Request) => Response | undefined;
  /** The status that each successive RecordDecisions returns. Later ones return RECORDED. */
  statuses?: string[];
  /** Called as each request arrives, with the undecided runs. */
  onRequest?: (request: Request, runs: DueRun[]) => void;
}

/**
 * Runs the watchdog against a stub ledger for `durationMs`, on a fake clock that advances only by
 * sleeps and response delays.
 */
export async function watchFor(durationMs: number, options: StubOptions = {}) {
  const { now = DEADLINE, statuses = [] } = options;
  let { runs = [] } = options;
  let elapsed = 0;
  const requests: Request[] = [];
  const lines: any[] = [];
  const stop = new AbortController();
  const sent = (name: Request['name']) => requests.filter((request) => request.name === name);

  const resolvers = {
    CheckIn: () => ({ checkIn: shift(now, elapsed) }),
    BreachWaiting: () => ({ status: { breachWaiting: false } }),
    DueRuns() {
      const at = shift(now, elapsed);
      const upcoming = runs.map(({ deadline }) => deadline).filter((deadline) => deadline > at);
      const due = runs.filter(({ deadline }) => deadline <= at);
      return { dueRuns: { now: at, nextDeadline: upcoming.sort()[0] ?? null, runs: due } };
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
      if (requests.push(request) > 500) stop.abort(new Error('The watchdog is in a busy loop.'));
      options.onRequest?.(request, runs);
      elapsed += options.delay?.(request) ?? 0;
      const intercepted = options.intercept?.(request);
      return intercepted ?? HttpResponse.json({ data: resolvers[request.name](variables) });
    }),
  );

  const logAt = (level: string) => (fields: object, message: string) =>
    void lines.push({ level, message, ...fields });

  await watch({
    url: ORIGIN,
    key: 'a-watchdog-key',
    signal: stop.signal,
    log: { info: logAt('info'), warn: logAt('warn'), error: logAt('error') },
    clock: {
      monotonic: () => elapsed,
      sleep(milliseconds) {
        elapsed += Math.max(0, milliseconds);
        if (elapsed > durationMs) stop.abort('done');
        return Promise.resolve();
      },
    },
  });
  if (stop.signal.reason !== 'done') throw stop.signal.reason;

  return { requests, sent, lines };
}
