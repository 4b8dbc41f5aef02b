import { setMaxListeners } from 'node:events';
import {
  FlagNotFoundError,
  OpenFeatureEventEmitter,
  type Provider,
  ProviderEvents,
  type ResolutionDetails,
  StandardResolutionReasons,
  TypeMismatchError,
} from '@openfeature/server-sdk';
import type { Runtime } from '../runtime.ts';
import { connect, type Connection, type LedgerOptions } from '../transport/connect.ts';
import { within } from '../wait.ts';
import { changedFlags, type View } from './changed-flags.ts';
import { FLAGS, parseKey } from './flags.ts';
import { type Reading, watchGates } from './watch-gates.ts';

/** A reading is believed for this many of the periods between readings. */
const PERIODS_FRESH = 3;

export interface ProviderOptions extends LedgerOptions {
  /** The experiments to follow. */
  experiments: readonly string[];
  /** Milliseconds between readings when no event comes. Default: 5,000; at least 1,000. */
  refreshEvery?: number | undefined;
  /** Milliseconds that starting waits for the first readings. Default: 5,000. */
  startTimeout?: number | undefined;
}

interface Followed extends View {
  freshUntil: number;
  cancelExpiry?: () => void;
}

/**
 * In the states NOT_READY and FATAL a client answers with its caller's default, which could roll a
 * cohort back or advance it. So starting always succeeds, and any trouble is only ever STALE.
 */
export class RunledgerProvider implements Provider {
  readonly metadata = { name: 'runledger' };
  readonly runsOn = 'server';
  readonly events = new OpenFeatureEventEmitter();

  private readonly connection: Connection;
  private readonly refreshEvery: number;
  private readonly startTimeout: number;
  private readonly followed = new Map<string, Followed>();
  private running: { stop: AbortController; ended: Promise<unknown> } | undefined;
  /** What OpenFeature was last told. It announces the first READY itself. */
  private announced: ProviderEvents.Ready | ProviderEvents.Stale | undefined;

  constructor(options: ProviderOptions, runtime: Runtime) {
    const { experiments, refreshEvery = 5000, startTimeout = 5000 } = options;
    if (!Array.isArray(options.experiments) || experiments.length === 0) {
      throw new TypeError('`experiments` must be a list of at least one name.');
    }
    if (!Number.isFinite(refreshEvery) || refreshEvery < 1000) {
      throw new RangeError('`refreshEvery` must be a number of milliseconds, and at least 1000.');
    }
    this.connection = connect(options, runtime);
    this.refreshEvery = refreshEvery;
    this.startTimeout = startTimeout;
    for (const name of experiments) {
      this.followed.set(name.normalize('NFC'), { gates: new Map(), fresh: false, freshUntil: 0 });
    }
  }

  async initialize(): Promise<void> {
    if (this.running) return;
    const { connection, refreshEvery } = this;
    const stop = new AbortController();
    const { signal } = stop;
    // Every experiment waits on this signal in a few places at once.
    setMaxListeners(0, signal);

    const watches: Promise<void>[] = [];
    const firstTries = [...this.followed].map(
      ([experiment, followed]) =>
        new Promise<void>((tried) => {
          const onReading = (reading?: Reading): void => {
            if (reading && !signal.aborted) this.take(experiment, followed, reading);
            tried();
          };
          watches.push(watchGates(connection, { experiment, refreshEvery, signal, onReading }));
        }),
    );
    this.running = { stop, ended: Promise.all(watches) };
    await within(connection.runtime, this.startTimeout, Promise.all(firstTries));

    // OpenFeature sets READY once this method has resolved, which would undo a STALE sent sooner.
    setImmediate(() => {
      if (signal.aborted) return;
      this.announced = ProviderEvents.Ready;
      this.announceStatus();
    });
  }

  async onClose(): Promise<void> {
    const { running } = this;
    this.running = this.announced = undefined;
    running?.stop.abort();
    for (const followed of this.followed.values()) {
      followed.cancelExpiry?.();
      followed.fresh = false;
    }
    await running?.ended;
  }

  resolveBooleanEvaluation(key: string): Promise<ResolutionDetails<boolean>> {
    const asked = parseKey(key);
    const followed = asked && this.followed.get(asked.experiment);
    if (!followed) {
      const message = `"${key}" is not <experiment>/<cohort>/may-serve or …/may-advance, for an experiment that this provider follows.`;
      return Promise.reject(new FlagNotFoundError(message));
    }

    const gate = followed.gates.get(asked.cohort);
    // The clock is asked too, since a busy event loop makes the timer late.
    const fresh = followed.fresh && this.connection.runtime.monotonic() < followed.freshUntil;
    const { CACHED, DEFAULT, STALE } = StandardResolutionReasons;
    const value = FLAGS[asked.flag]({ signal: gate?.signal, fresh });
    return Promise.resolve(
      gate
        ? { value, reason: fresh ? CACHED : STALE, flagMetadata: { ...gate } }
        : { value, reason: DEFAULT },
    );
  }

  resolveStringEvaluation = onlyBooleans;
  resolveNumberEvaluation = onlyBooleans;
  resolveObjectEvaluation = onlyBooleans;

  private take(experiment: string, followed: Followed, { gates, at }: Reading): void {
    const { runtime } = this.connection;
    followed.freshUntil = at + PERIODS_FRESH * this.refreshEvery;
    const left = followed.freshUntil - runtime.monotonic();
    followed.cancelExpiry?.();
    followed.cancelExpiry = runtime.after(left, () =>
      this.show(experiment, followed, { gates, fresh: false }),
    );
    this.show(experiment, followed, { gates, fresh: left > 0 });
  }

  private show(experiment: string, followed: Followed, view: View): void {
    const flagsChanged = changedFlags(experiment, followed, view);
    Object.assign(followed, view);
    this.announceStatus();
    if (flagsChanged.length > 0) {
      this.events.emit(ProviderEvents.ConfigurationChanged, { flagsChanged });
    }
  }

  private announceStatus(): void {
    const allFresh = [...this.followed.values()].every(({ fresh }) => fresh);
    const status = allFresh ? ProviderEvents.Ready : ProviderEvents.Stale;
    if (this.announced === undefined || this.announced === status) return;
    this.announced = status;
    this.events.emit(status);
  }
}

function onlyBooleans(): Promise<never> {
  return Promise.reject(new TypeMismatchError("Runledger's flags are boolean."));
}
