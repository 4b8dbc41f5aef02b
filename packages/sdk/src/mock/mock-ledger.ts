import { http, HttpResponse, type RequestHandler } from 'msw';
import type { JobInput, RunKey } from '../generated/graphql.ts';
import { forswearStateFolder } from '../spool/state-folder.ts';
import { readSettings } from '../transport/read-settings.ts';
import { Books, type Report, type Resolution, type Scenario, type Target } from './books.ts';
import { operationsOn } from './operations.ts';

const SCENARIOS = ['success', 'duplicate', 'held', 'halted', 'uncertain', 'unreachable'];

export interface MockOptions {
  /** Where the worker looks for its ledger. Default: as for the SDK, read at each request. */
  url?: string | URL | undefined;
  /** What `reportCohorts` finds for a job that does not name its cohorts inline. */
  cohorts?: readonly string[] | undefined;
}

export interface MockLedger {
  /** For msw's `setupServer` or `server.use`. */
  readonly handlers: RequestHandler[];
  /** Sets what workers find from now on: all of them, or those of one job or cohort. */
  given: (scenario: Scenario, target?: Target) => void;
  /** Forgets everything, and is back at `success`. */
  reset: () => void;
  /** One for each attempt, oldest first. A start that was declined makes none. */
  readonly reports: Report[];
  /** The jobs that were defined inline, as they now stand. */
  readonly definitions: JobInput[];
  readonly resolutions: Resolution[];
}

interface Input {
  run?: RunKey;
  job?: string;
  name?: string;
}

interface Operation {
  operationName?: string;
  variables?: { cohort?: string; input?: Input; reports?: Record<string, Input>[] };
}

/** A ledger in memory, behind msw handlers, for the tests of a worker. */
export function mockLedger({ url, cohorts = ['default'] }: MockOptions = {}): MockLedger {
  // A test's reports must not reach a real ledger some day, nor real ones end in a mock.
  forswearStateFolder();
  let books = new Books();

  const handler = http.post<never, Operation>(
    ({ request }) => request.url === readSettings({ url: url ?? process.env.RUNLEDGER_URL }).url,
    async ({ request }): Promise<Response> => {
      const operation = await request.json();
      const { operationName = 'this operation', variables } = operation;
      const subjects = subjectsOf(operation);
      if (subjects.every((subject) => books.scenarioFor(subject) === 'unreachable')) {
        return HttpResponse.error();
      }

      const data = operationsOn(books, cohorts)[operationName]?.(variables as never);
      if (data) return HttpResponse.json({ data });
      const message = `The mock ledger does not answer ${operationName}. Add a handler of your own.`;
      return HttpResponse.json({ errors: [{ message, extensions: { code: 'NOT_MOCKED' } }] });
    },
  );

  return {
    handlers: [handler],
    given(scenario, target = {}) {
      if (!SCENARIOS.includes(scenario)) {
        throw new RangeError(`There is no scenario "${scenario}". Use ${SCENARIOS.join(', ')}.`);
      }
      books.stage(scenario, target);
    },
    reset() {
      books = new Books();
    },
    get reports() {
      return [...books.reports.values()];
    },
    get definitions() {
      return [...books.definitions.values()];
    },
    get resolutions() {
      return [...books.resolutions];
    },
  };
}

function subjectsOf({ variables: { input, cohort, reports } = {} }: Operation): Target[] {
  const inputs = reports?.flatMap((report) => Object.values(report)) ?? [input];
  return inputs.map((each) =>
    each?.run
      ? { job: each.run.job, cohort: each.run.cohort ?? 'default' }
      : { job: each?.job ?? each?.name, cohort },
  );
}
