import { setImmediate } from 'node:timers/promises';

/** `work` gets the inputs of all the callers that share its run. Only the first caller's is run. */
export type Share<Input, Result> = (
  key: string,
  input: Input,
  work: (inputs: ReadonlySet<Input>) => Promise<Result>,
) => Promise<Result>;

/**
 * Runs one piece of work at a time for each key. Callers that arrive meanwhile share the next run,
 * so nobody gets the result of a run that began before the call. A run first lets the event loop
 * deliver the other requests that have already arrived.
 */
export function shareNextRun<Input, Result>(): Share<Input, Result> {
  interface Run {
    started: boolean;
    readonly inputs: Set<Input>;
    readonly done: Promise<Result>;
  }
  const newestRuns = new Map<string, Run>();

  return (key, input, work) => {
    const newest = newestRuns.get(key);
    if (newest && !newest.started) {
      newest.inputs.add(input);
      return newest.done;
    }
    const run: Run = {
      started: false,
      inputs: new Set([input]),
      done: Promise.allSettled([newest?.done]).then(async () => {
        await setImmediate();
        run.started = true;
        try {
          return await work(run.inputs);
        } finally {
          if (newestRuns.get(key) === run) newestRuns.delete(key);
        }
      }),
    };
    newestRuns.set(key, run);
    return run.done;
  };
}
