import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { addTimezone } from './add-timezone.ts';
import type { Gate } from './gate.ts';
import * as api from './generated/graphql.ts';
import type { Connection } from './transport/connect.ts';
import { request, type RequestOptions } from './transport/request.ts';

export type Job = api.JobFragment;
export type Run = api.RunFragment;

export interface RunPage {
  runs: Run[];
  /** Pass it as `after` for the next page. Undefined on the last. */
  next: string | undefined;
}

/** Typed queries and mutations. They retry unless it says otherwise. */
export interface Api {
  /** Any operation of the API. It is sent once unless `retry` is set. */
  request: <Result = unknown, Variables = Record<string, unknown>>(
    document: TypedDocumentNode<Result, Variables> | string,
    variables?: NoInfer<Variables>,
    options?: RequestOptions,
  ) => Promise<Result>;
  job: (name: string, options?: RequestOptions) => Promise<Job | null>;
  run: (id: string, options?: RequestOptions) => Promise<Run | null>;
  /** One page, newest window first. */
  runs: (
    query?: api.RunFilter & { first?: number | undefined; after?: string | undefined },
    options?: RequestOptions,
  ) => Promise<RunPage>;
  /** The next windows of a schedule: five from now, unless told otherwise. */
  previewSchedule: (
    query: api.ScheduleInput & { after?: Date | string | undefined; count?: number | undefined },
    options?: RequestOptions,
  ) => Promise<string[]>;
  /** Creates the job or changes it. A field left out keeps its value. */
  defineJob: (input: api.JobInput, options?: RequestOptions) => Promise<Job>;
  /** Announces a run, and pins its revision and snapshot. */
  expectRun: (input: api.ExpectRunInput, options?: RequestOptions) => Promise<Run>;
  /** Announces one window for all of a job's cohorts. */
  expectWindow: (
    input: api.ExpectWindowInput,
    options?: RequestOptions,
  ) => Promise<{ at: string; cohorts: string[] }>;
  /** Settles an UNCERTAIN run. It is sent once: a repeat could settle a later attempt. */
  resolveRun: (input: api.ResolveRunInput, options?: RequestOptions) => Promise<Run>;
  /** Ends a freeze or a rollback. It is sent once: a repeat could end a later one. */
  resumeCohort: (
    input: { experiment: string; cohort: string; reason: string },
    options?: RequestOptions,
  ) => Promise<Gate>;
}

export function bindApi(connection: Connection): Api {
  const { runtime } = connection;
  const once: Api['request'] = (document, variables, options) =>
    request(connection, document, variables as NonNullable<typeof variables>, options);
  const retried: Api['request'] = (document, variables, options) =>
    once(document, variables, { ...options, retry: options?.retry ?? true });

  return {
    request: once,

    job: async (name, options) => (await retried(api.JobDocument, { name }, options)).job,

    run: async (id, options) => (await retried(api.RunDocument, { id }, options)).run,

    async runs({ first, after, ...filter } = {}, options) {
      const { runs } = await retried(api.RunsDocument, { filter, first, after }, options);
      const { hasNextPage, endCursor } = runs.pageInfo;
      return {
        runs: runs.edges.map(({ node }) => node),
        next: hasNextPage && endCursor ? endCursor : undefined,
      };
    },

    async previewSchedule({ after = new Date(runtime.now()), count = 5, ...schedule }, options) {
      const variables = { schedule: addTimezone(schedule, runtime), after, count };
      return (await retried(api.PreviewScheduleDocument, variables, options)).previewSchedule;
    },

    async defineJob(job, options) {
      const input = { ...job, schedule: job.schedule && addTimezone(job.schedule, runtime) };
      return (await retried(api.DefineJobDocument, { input }, options)).defineJob;
    },

    expectRun: async (input, options) =>
      (await retried(api.ExpectRunDocument, { input }, options)).expectRun,

    expectWindow: async (input, options) =>
      (await retried(api.ExpectWindowDocument, { input }, options)).expectWindow,

    resolveRun: async (input, options) =>
      (await once(api.ResolveRunDocument, { input }, options)).resolveRun,

    resumeCohort: async (input, options) =>
      (await once(api.ResumeCohortDocument, input, options)).resumeCohort,
  };
}
