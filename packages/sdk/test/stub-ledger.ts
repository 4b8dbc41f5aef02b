import { randomUUID } from 'node:crypto';
import { parse } from 'graphql';
import { http, HttpResponse } from 'msw';
import { setupServer } from 'msw/node';
import { openLedger } from '../src/open-ledger.ts';
import type { Runtime } from '../src/runtime.ts';
import { answerOperation } from './answer-operation.ts';
import { EPOCH, VirtualTime } from './virtual-time.ts';

export { aJob, aRun, refusal, WINDOW } from './answer-operation.ts';

export const KEY = 'rl_0123456789abcdef0123456789abcdef';
export const ORIGIN = 'http://ledger.test';

export const network = setupServer();
beforeAll(() => network.listen({ onUnhandledRequest: 'error' }));
afterEach(() => network.resetHandlers());
afterAll(() => network.close());

/** The connection takes the request and never answers. */
export const SILENCE = Symbol('silence');
export const broken = () => HttpResponse.error();
export const status =
  (code: number, headers = {}) =>
  () =>
    new HttpResponse('<h1>Proxy</h1>', { status: code, headers });

export const never = () => new Promise<never>(() => undefined);
export const errorWith = (fields: object) => Object.assign(new Error('Jane Doe owes 40.'), fields);
export const rejects = (error: unknown) => () => Promise.reject(error as Error);

export const untilAborted = ({ signal }: { signal: AbortSignal }) =>
  new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error));
  });

function fieldOf(query: string) {
  const { definitions } = parse(query) as any;
  const operation = definitions.find(({ kind }: any) => kind === 'OperationDefinition');
  return operation.selectionSet.selections.at(-1).name.value as string;
}

/**
 * An SDK on virtual time, and a ledger that follows a script. The script gives each field its
 * answers in order, and the last repeats; `*` stands for all other fields. An answer is a change to
 * the usual one, a refusal, a Response, SILENCE, or a function that gives one of those.
 */
export function stubLedger(script: Record<string, any[]> = {}, options = {}) {
  const time = new VirtualTime();
  const requests: any[] = [];
  const warnings: string[] = [];

  network.use(
    http.post(`${ORIGIN}/*`, async ({ request }) => {
      const body: any = await request.json();
      const field = fieldOf(body.query);
      const { url, headers, signal } = request;
      const input = body.variables?.input ?? body.variables;
      requests.push({ field, input, body, url, headers, signal, at: time.elapsed });

      const answers = script[field] ?? script['*'] ?? [];
      const next = answers.length > 1 ? answers.shift() : answers[0];
      const answer = typeof next === 'function' ? next(input) : next;
      if (answer instanceof Response) return answer;
      if (answer === SILENCE) {
        time.busy.delete(headers.get('x-request')!);
        return never();
      }
      return HttpResponse.json(await answerOperation(body, { [field]: answer }));
    }),
  );

  const settings = {
    url: ORIGIN,
    key: KEY,
    onWarning: (message: string) => warnings.push(message),
    ...options,
  };
  const runtime: Runtime = {
    async fetch(url, init) {
      const id = randomUUID();
      const headers = new Headers(init?.headers);
      headers.set('x-request', id);
      time.busy.add(id);
      try {
        return await fetch(url, { ...init, headers });
      } finally {
        time.busy.delete(id);
      }
    },
    now: () => EPOCH + time.elapsed + time.skew,
    monotonic: () => time.elapsed,
    after: time.after,
    later: (milliseconds, callback) => void time.after(milliseconds, callback),
    boot: () => ({ id: 'first', uptime: time.elapsed }),
    disk: () => undefined,
    random: () => 1,
    uuid: randomUUID,
    timezone: () => 'Europe/Berlin',
    running: new Set(),
  };
  const ledger = openLedger(settings, runtime);

  return {
    ledger,
    settings,
    runtime,
    time,
    requests,
    warnings,
    fields: () => requests.map(({ field }) => field),
    sent: (name: string) =>
      requests.filter(({ field }) => field === name).map(({ input }) => input),
    report: (job: any, work: (run: any) => unknown) => time.until(ledger.report(job, work)),
  };
}
