import { readFileSync } from 'node:fs';
import { buildSchema, graphql, GraphQLError } from 'graphql';

export const WINDOW = '2026-06-01T02:00:00.000Z';

export const schema = buildSchema(
  readFileSync(new URL('../../server/schema.graphql', import.meta.url), 'utf8'),
);

export const refusal = (code: string, message = 'No.') =>
  new GraphQLError(message, { extensions: { code } });

export const aJob = (fields = {}) => ({
  name: 'backup',
  version: 1,
  grace: '5m',
  lease: '30s',
  cohorts: ['default'],
  mode: 'ENFORCE',
  contested: false,
  versions: { edges: [] },
  ...fields,
});

export const aRun = ({ cohort = 'default', window = WINDOW, ...fields }: any = {}) => ({
  id: `backup/${cohort}/${window}`,
  job: aJob(),
  cohort,
  window,
  deadline: window,
  state: 'RUNNING',
  health: 'PENDING',
  version: 1,
  attempts: [],
  ...fields,
});

export const anAttempt = (fields = {}) => ({
  ...{ number: 1, state: 'RUNNING', renewals: 0, elsewhere: false, cancelled: false },
  fallback: false,
  ...fields,
});

const runOf = ({ run }: any, state: string) =>
  aRun({ cohort: run?.cohort, window: run?.window, state });

/** The response of a healthy ledger for each field. */
const DEFAULT_RESPONSES: Record<string, (input: any) => object | string> = {
  now: () => WINDOW,
  latestCursor: () => '7',
  job: () => aJob(),
  run: () => aRun(),
  runs: () => ({ edges: [], pageInfo: { hasNextPage: false } }),
  previewSchedule: () => [WINDOW],
  gate: () => ({ signal: 'ADVANCE', reason: 'On time.' }),
  experiment: ({ name }) => ({ name }),
  resumeCohort: () => ({ signal: 'WAIT', reason: 'Resumed.' }),
  resumeCohorts: () => ({ count: 2, cohorts: ['a', 'b'] }),
  defineJob: () => aJob(),
  addCohorts: () => ({ version: 2, cohortCount: 2, changedCohorts: ['b'] }),
  removeCohorts: () => ({ version: 3, cohortCount: 1, changedCohorts: ['b'] }),
  expectRun: (input) => runOf(input, 'SCHEDULED'),
  expectWindow: () => ({ at: WINDOW, cohorts: ['a', 'b', 'c'] }),
  startRun: (input) => ({
    status: 'STARTED',
    attempt: 1,
    lease: '30s',
    run: runOf(input, 'RUNNING'),
  }),
  renewLease: () => ({ held: true, halted: false }),
  completeRun: (input) => runOf(input, 'SUCCEEDED'),
  skipRun: (input) => runOf(input, 'SKIPPED'),
  failRun: (input) => runOf(input, 'FAILED'),
  timeOutRun: (input) => runOf(input, 'UNCERTAIN'),
  cancelStart: (input) => runOf(input, 'SCHEDULED'),
  resolveRun: (input) => runOf(input, input.committed ? 'SUCCEEDED' : 'FAILED'),
};

/** The single mutation for each kind of report in a batch. */
export const MUTATION_BY_KIND: Record<string, string> = {
  start: 'startRun',
  renew: 'renewLease',
  complete: 'completeRun',
  fail: 'failRun',
  timeOut: 'timeOutRun',
  skip: 'skipRun',
  cancel: 'cancelStart',
};

function answerField(field: string, input: any, change: any) {
  const answer = DEFAULT_RESPONSES[field]!(input);
  if (change === undefined) return answer;
  return change?.constructor === Object ? { ...(answer as object), ...change } : change;
}

function answerReport(report: object, change: any) {
  const [kind, input] = Object.entries(report)[0]!;
  const answer = answerField(MUTATION_BY_KIND[kind]!, input, change);
  if (answer instanceof GraphQLError) {
    return { error: { code: answer.extensions.code, message: answer.message } };
  }
  if (kind === 'start') return { start: answer, run: answer.run };
  return kind === 'renew' ? { lease: answer, run: runOf(input, 'RUNNING') } : { run: answer };
}

/**
 * Executes a request against the real schema. `changes` override a field's default response, or
 * make it fail.
 */
export function answerOperation({ query, variables }: any, changes: Record<string, any> = {}) {
  const resolvers = Object.keys(DEFAULT_RESPONSES).map((field) => [
    field,
    (args: any) => answerField(field, args.input ?? args, changes[field]),
  ]);
  const reportRuns = ({ reports }: any) =>
    reports.map((report: object, index: number) =>
      answerReport(report, changes.reportRuns?.[index]),
    );
  return graphql({
    schema,
    source: query,
    variableValues: variables,
    rootValue: { ...Object.fromEntries(resolvers), reportRuns },
  });
}
