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
import type { Gate } from '../gate.ts';
import type { Runtime } from '../runtime.ts';
import type { Disk } from '../spool/disk.ts';
import { connect, type Connection, type LedgerOptions } from '../transport/connect.ts';
import { withTimeout } from '../wait.ts';
import { changedFlags, type ExperimentState } from './changed-flags.ts';
import { FLAGS, parseFlagKey } from './flags.ts';
import { openRollbackStore } from './rollback-store.ts';
import { type GateReading, watchGates } from './watch-gates.ts';

/** A reading becomes stale after this many `refreshEvery` intervals. */
const MAX_AGE_IN_REFRESHES = 3;

const KEPT_GATE: Gate = {
  signal: 'ROLLBACK',
  reason: 'The cohort was rolled back when the ledger was last read.',
};

export interface ProviderOptions extends LedgerOptions {
  /** The names of the experiments to provide flags for. At least one is required. */
  experiments: readonly string[];
  /**
   * Milliseconds between reads of the gates when no event arrives. Default: 5,000. Minimum: 1,000.
   */
  refreshEvery?: number | undefined;
  /** The longest that initialisation waits for the first reads, in milliseconds. Default: 5,000. */
  startTimeout?: number | undefined;
}

interface CachedExperiment extends ExperimentState {
  freshUntil: number;
  cancelExpiry?: () => void;
}

/**
 * In the states NOT_READY and FATAL, an OpenFeature client returns its caller's default, which
 * could roll a cohort back or advance it. So initialisation always succeeds, and every failure is
 * reported as STALE.
 */
export class RunledgerProvider implements Provider {
  readonly metadata = { name: 'runledger' };
  readonly runsOn = 'server';
  readonly events = new OpenFeatureEventEmitter();

  private readonly connection: Connection;
  private readonly refreshEvery: number;
  private readonly startTimeout: number;
  private readonly followed = new Map<string, CachedExperiment>();
  private running: { stop: AbortController; ended: Promise<unknown> } | undefined;
  /** The status that OpenFeature last received. Undefined until initialisation has ended. */
  private emittedStatus: ProviderEvents.Ready | ProviderEvents.Stale | undefined;

  /** @param disk The folder in which the last readings are kept. Without it, none are. */
  constructor(
    options: ProviderOptions,
    runtime: Runtime,
    private readonly disk?: Disk,
  ) {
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
    const stop = new AbortController();
    const { signal } = stop;
    // Each experiment adds several listeners to this signal, which would trigger Node's leak
    // warning.
    setMaxListeners(0, signal);

    const watches: Promise<void>[] = [];
    const firstTries = [...this.followed].map(
      ([experiment, followed]) =>
        new Promise<void>((resolve) => {
          watches.push(this.follow(experiment, followed, signal, resolve).finally(resolve));
        }),
    );
    this.running = { stop, ended: Promise.all(watches) };
    await withTimeout(this.connection.runtime, this.startTimeout, Promise.all(firstTries));
    if (signal.aborted) return;

    // Requirement 2.8.2 of OpenFeature: READY is emitted before this method resolves.
    this.events.emit(ProviderEvents.Ready);
    // Its SDK sets READY again once this method has resolved, which would undo a STALE sent sooner.
    setImmediate(() => {
      if (signal.aborted) return;
      this.emittedStatus = ProviderEvents.Ready;
      this.emitStatus();
    });
  }

  async onClose(): Promise<void> {
    const { running } = this;
    this.running = this.emittedStatus = undefined;
    running?.stop.abort();
    for (const followed of this.followed.values()) {
      followed.cancelExpiry?.();
      followed.fresh = false;
    }
    await running?.ended;
  }

  resolveBooleanEvaluation(key: string): Promise<ResolutionDetails<boolean>> {
    const parsed = parseFlagKey(key);
    const followed = parsed && this.followed.get(parsed.experiment);
    if (!followed) {
      const message = `"${key}" is not <experiment>/<cohort>/may-serve or …/may-advance, for an experiment that this provider follows.`;
      return Promise.reject(new FlagNotFoundError(message));
    }

    const gate = followed.gates.get(parsed.cohort);
    // Also checks the clock, because a busy event loop can delay the expiry timer.
    const fresh = followed.fresh && this.connection.runtime.monotonic() < followed.freshUntil;
    const { CACHED, DEFAULT, STALE } = StandardResolutionReasons;
    const value = FLAGS[parsed.flag]({ signal: gate?.signal, fresh });
    const variant = value ? 'on' : 'off';
    return Promise.resolve(
      gate
        ? { value, variant, reason: fresh ? CACHED : STALE, flagMetadata: { ...gate } }
        : { value, variant, reason: DEFAULT },
    );
  }

  resolveStringEvaluation = rejectNonBoolean;
  resolveNumberEvaluation = rejectNonBoolean;
  resolveObjectEvaluation = rejectNonBoolean;

  /** Keeps one experiment's flags up to date until the signal aborts. It never throws. */
  private async follow(
    experiment: string,
    followed: CachedExperiment,
    signal: AbortSignal,
    onTried: () => void,
  ): Promise<void> {
    const { connection, refreshEvery } = this;
    const store = openRollbackStore(connection, this.disk, experiment);
    const keptRollbacks = await store.load();
    if (signal.aborted) return;
    if (keptRollbacks.length > 0) {
      const kept = keptRollbacks.map((cohort) => [cohort, KEPT_GATE] as const);
      this.updateState(experiment, followed, {
        gates: new Map([...followed.gates, ...kept]),
        fresh: false,
      });
      // Until it gets a status, OpenFeature returns its caller's default, and would serve these.
      this.events.emit(ProviderEvents.Stale);
    }

    const onReading = (reading?: GateReading): void => {
      if (reading && !signal.aborted) {
        this.applyReading(experiment, followed, reading);
        store.save(reading.rollbacks);
      }
      onTried();
    };
    await watchGates(connection, { experiment, refreshEvery, keptRollbacks, signal, onReading });
    await store.flush();
  }

  private applyReading(
    experiment: string,
    followed: CachedExperiment,
    { gates, at }: GateReading,
  ): void {
    const { runtime } = this.connection;
    followed.freshUntil = at + MAX_AGE_IN_REFRESHES * this.refreshEvery;
    const remainingMs = followed.freshUntil - runtime.monotonic();
    followed.cancelExpiry?.();
    followed.cancelExpiry = runtime.after(remainingMs, () =>
      this.updateState(experiment, followed, { gates, fresh: false }),
    );
    this.updateState(experiment, followed, { gates, fresh: remainingMs > 0 });
  }

  private updateState(
    experiment: string,
    followed: CachedExperiment,
    state: ExperimentState,
  ): void {
    const flagsChanged = changedFlags(experiment, followed, state);
    Object.assign(followed, state);
    this.emitStatus();
    if (flagsChanged.length > 0) {
      this.events.emit(ProviderEvents.ConfigurationChanged, { flagsChanged });
    }
  }

  private emitStatus(): void {
    const allFresh = [...this.followed.values()].every(({ fresh }) => fresh);
    const status = allFresh ? ProviderEvents.Ready : ProviderEvents.Stale;
    if (this.emittedStatus === undefined || this.emittedStatus === status) return;
    this.emittedStatus = status;
    this.events.emit(status);
  }
}

function rejectNonBoolean(): Promise<never> {
  return Promise.reject(new TypeMismatchError("Runledger's flags are boolean."));
}
