export interface Shared<Result> {
  readonly result: Result;
  /** How many callers got this result. */
  readonly callers: number;
}

/**
 * Runs one piece of work at a time for each key. Callers that arrive meanwhile share the next run,
 * so nobody gets the result of a run that began before the call.
 */
export function shareNextRun<Result>(): (
  key: string,
  work: () => Promise<Result>,
) => Promise<Shared<Result>> {
  interface Run {
    callers: number;
    started: boolean;
    readonly done: Promise<Shared<Result>>;
  }
  const newestRuns = new Map<string, Run>();

  return (key, work) => {
    const newest = newestRuns.get(key);
    if (newest && !newest.started) {
      newest.callers++;
      return newest.done;
    }
    const run: Run = {
      callers: 1,
      started: false,
      done: Promise.allSettled([newest?.done]).then(async () => {
        run.started = true;
        try {
          return { result: await work(), callers: run.callers };
        } finally {
          if (newestRuns.get(key) === run) newestRuns.delete(key);
        }
      }),
    };
    newestRuns.set(key, run);
    return run.done;
  };
}
