import { addTimezone } from '../add-timezone.ts';
import { isRefusal, messageOf } from '../errors.ts';
import { DefineJobInlineDocument, type JobInput } from '../generated/graphql.ts';
import { readDefinition } from '../report/read-definition.ts';
import { systemRuntime } from '../runtime.ts';
import { connect } from '../transport/connect.ts';
import { mayPass } from '../transport/keep-trying.ts';
import { send } from '../transport/send.ts';
import { backoff } from '../wait.ts';
import type { AdapterOptions } from './options.ts';
import type { Timing } from './timing.ts';

/** An open request holds the process, so a try is short. The pauses between them hold nothing. */
const TRY = { timeout: 3000 };
const PAUSES = { first: 500, longest: 30_000 };

export interface Definition {
  /** It loses its schedule if the ledger cannot read that. */
  input: JobInput;
  /** The latest try at defining the job, which a newer definition lets end before its own. */
  lastTry: Promise<void> | undefined;
}

/** Only a job's newest definition is kept trying, so that an older one cannot overtake it. */
const onTheirWay = new Map<string, Definition>();
const keyOf = ({ url, job }: AdapterOptions): string => `${String(url)} ${job}`;

export const undeliveredDefinition = (options: AdapterOptions): Definition | undefined =>
  onTheirWay.get(keyOf(options));

/** Defines the job in the background, so that its windows are owed even if nothing ever fires. */
export function defineEarly(options: AdapterOptions, timing: Timing): Definition {
  const connection = connect(options, systemRuntime);
  const { runtime } = connection;
  const key = keyOf(options);
  const definition: Definition = {
    lastTry: onTheirWay.get(key)?.lastTry,
    input: {
      ...readDefinition(options, runtime),
      name: options.job,
      // Null, so that a schedule from an earlier release of the worker does not stand.
      schedule: timing.schedule && addTimezone(timing.schedule, runtime),
      startsAt: options.startsAt ?? (timing.schedule ? timing.startsAt : undefined),
    },
  };

  const warn = (message: string): void => connection.warn(`${options.job}: ${message}`);
  const warnOfNoSchedule = (because: string): void =>
    warn(
      `It gets no schedule in the ledger, so a run that never starts goes unnoticed. ${because}`,
    );
  const define = (input: JobInput): Promise<unknown> =>
    send(connection, DefineJobInlineDocument, { input }, TRY);

  async function tryOnce(): Promise<void> {
    try {
      await define(definition.input);
    } catch (error) {
      if (!isRefusal(error, 'BAD_USER_INPUT') || onTheirWay.get(key) !== definition) throw error;
      // If it passes without its schedule, the schedule was the cause.
      const input = { ...definition.input, schedule: null };
      await define(input);
      definition.input = input;
      warnOfNoSchedule(error.message);
    }
  }

  async function deliver(): Promise<void> {
    await definition.lastTry?.catch(() => undefined);
    for (let failures = 0; onTheirWay.get(key) === definition; failures++) {
      try {
        await (definition.lastTry = tryOnce());
        return;
      } catch (error) {
        if (!mayPass(error)) throw error;
        if (failures === 0) warn(`It is not defined yet. ${messageOf(error)}`);
      }
      await new Promise((wake) => setTimeout(wake, backoff(runtime, failures, PAUSES)).unref());
    }
  }

  if (!timing.schedule) warnOfNoSchedule(timing.because);
  onTheirWay.set(key, definition);
  void deliver()
    .catch((error: unknown) => warn(`It was not defined. ${messageOf(error)}`))
    .finally(() => onTheirWay.get(key) === definition && onTheirWay.delete(key));
  return definition;
}
