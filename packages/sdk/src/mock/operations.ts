import type * as api from '../generated/graphql.ts';
import type { Books, MockRun, Report } from './books.ts';

interface Input<Fields> {
  input: Fields;
}

const receipt = ({ id, cohort, window, state }: MockRun): api.ReceiptFragment => ({
  ...{ id, cohort, window, state },
  errorCode: null,
});

/** The operations that `report`, `reportCohorts` and `gate` send, by name. */
export function operationsOn(
  books: Books,
  cohorts: readonly string[],
): Record<string, (variables: never) => object> {
  const isHalted = (run: MockRun): boolean => books.scenarioFor(run) === 'halted';

  function note(key: string, { job, cohort, window }: MockRun, news: Partial<Report>): void {
    const known = books.reports.get(key) ?? { job, cohort, window, state: 'RUNNING' };
    const told = Object.entries<unknown>(news).filter(([, value]) => value != null);
    books.reports.set(key, { ...known, ...Object.fromEntries(told) });
  }

  function end(
    { run: key, attemptKey }: api.AttemptInput,
    news: Partial<Report> & Pick<Report, 'state'>,
  ): api.CompleteRunMutation {
    const run = books.runFor(key);
    note(attemptKey, run, news);
    if (run.state !== 'SUCCEEDED') run.state = news.state;
    return { run: receipt(run) };
  }

  const endBadly =
    (state: 'FAILED' | 'UNCERTAIN') =>
    ({ input }: Input<api.FailRunInput>) =>
      end(input, { state, errorCode: input.errorCode, willRetry: input.willRetry ?? false });

  function statusOf(run: MockRun, input: api.StartRunInput, guarded: boolean): api.StartStatus {
    if (!guarded || books.reports.get(input.attemptKey)?.state === 'RUNNING') return 'STARTED';
    if (run.state === 'SUCCEEDED') return 'ALREADY_SUCCEEDED';
    if (isHalted(run)) return 'HALTED';
    if (run.state === 'RUNNING') return 'HELD';
    return run.state === 'UNCERTAIN' && !input.idempotent ? 'UNCERTAIN' : 'STARTED';
  }

  const alone = {
    DefineJobInline({ input }: Input<api.JobInput>): api.DefineJobInlineMutation {
      books.definitions.set(input.name, { ...books.definitions.get(input.name), ...input });
      return { defineJob: { version: 1 } };
    },

    ExpectWindow: ({ input }: Input<api.ExpectWindowInput>): api.ExpectWindowMutation => ({
      expectWindow: {
        at: new Date(input.window ?? books.window).toISOString(),
        cohorts: books.definitions.get(input.job)?.cohorts ?? [...cohorts],
      },
    }),

    StartRun({ input }: Input<api.StartRunInput>): api.StartRunMutation {
      const run = books.runFor(input.run);
      const definition = books.definitions.get(run.job);
      // Only a job in an experiment can be rolled back.
      const experiment = definition?.experiment ?? (isHalted(run) ? 'experiment' : null);
      const status = statusOf(run, input, !input.plain || experiment !== null);
      const started = status === 'STARTED';
      if (started) {
        if (!books.reports.has(input.attemptKey)) run.attempts++;
        if (run.state !== 'SUCCEEDED') run.state = 'RUNNING';
        const { revision, snapshot } = input;
        note(input.attemptKey, run, {
          revision: revision ?? undefined,
          snapshot: snapshot ?? undefined,
        });
      }
      return {
        startRun: {
          status,
          attempt: started ? run.attempts : null,
          lease: started ? (definition?.lease ?? '30s') : null,
          run: { ...receipt(run), job: { experiment } },
        },
      };
    },

    RenewLease: ({ input }: Input<api.AttemptInput>): api.RenewLeaseMutation => ({
      renewLease: { held: true, halted: isHalted(books.runFor(input.run)) },
    }),

    CompleteRun: ({ input }: Input<api.CompleteRunInput>) =>
      end(input, { state: 'SUCCEEDED', counts: input.counts ?? undefined }),
    SkipRun: ({ input }: Input<api.SkipRunInput & api.AttemptInput>) =>
      end(input, { state: 'SKIPPED', skipCode: input.code }),
    FailRun: endBadly('FAILED'),
    TimeOutRun: endBadly('UNCERTAIN'),

    WatchRun({ id }: { id: string }): api.WatchRunQuery {
      const now = new Date().toISOString();
      const run = books.runs.get(id);
      if (!run) return { now, run: null };
      // A holder is always alive: it has renewed its lease at every look.
      const { state, attempts: number } = run;
      const attempt = { number, state, renewals: run.renewals++, leaseExpiresAt: now };
      return { now, run: { state, attempts: [attempt] } };
    },

    ResolveRun({ input: { id, committed } }: Input<api.ResolveRunInput>) {
      books.resolutions.push({ id, committed });
      const run = books.runs.get(id);
      if (run) run.state = committed ? 'SUCCEEDED' : 'FAILED';
      return { resolveRun: run ? receipt(run) : { id } };
    },

    Gate: ({ cohort }: { cohort?: string }): api.GateQuery => ({
      gate: books.halts(cohort)
        ? { signal: 'ROLLBACK', reason: 'The mock ledger has it rolled back.' }
        : { signal: 'ADVANCE', reason: 'The mock ledger has nothing against it.' },
    }),
  };

  function hear({ start, renew, complete, fail, timeOut, skip }: api.ReportInput): object {
    const { run: key } = (start ??
      renew ??
      complete ??
      fail ??
      timeOut ??
      skip) as api.AttemptInput;
    if (books.scenarioFor({ job: key.job, cohort: key.cohort ?? 'default' }) === 'unreachable') {
      return { error: { code: 'UNAVAILABLE', message: 'The mock ledger is unreachable.' } };
    }
    if (start) {
      const { startRun } = alone.StartRun({ input: start });
      return { run: startRun.run, start: startRun };
    }
    if (renew) {
      const lease = alone.RenewLease({ input: renew }).renewLease;
      return { run: receipt(books.runFor(key)), lease };
    }
    if (complete) return alone.CompleteRun({ input: complete });
    if (fail) return alone.FailRun({ input: fail });
    if (timeOut) return alone.TimeOutRun({ input: timeOut as api.FailRunInput });
    return alone.SkipRun({ input: skip as api.SkipRunInput & api.AttemptInput });
  }

  return {
    ...alone,
    ReportRuns: ({ reports }: { reports: api.ReportInput[] }) => ({
      reportRuns: reports.map(hear),
    }),
  };
}
