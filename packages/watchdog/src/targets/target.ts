/** Everything that must be off in a target. It replaces any earlier state. */
export interface WantedState {
  /** Higher for each call, from any watchdog. A state with a higher version is never older. */
  readonly version: number;
  /** The cohorts that are rolled back in any of the target's experiments, sorted. */
  readonly cohorts: readonly string[];
  /** The same, for each of the target's experiments, and any earlier one with a rollback left. */
  readonly experiments: readonly {
    readonly name: string;
    readonly rolledBack: readonly string[];
  }[];
}

/** What Runledger has switched off in a target. It leaves out what other people have. */
export interface TargetReading {
  /** The cohorts that are completely off. */
  readonly off: readonly string[];
  /** Set it if `apply` has work to do even when `off` is right, as after a partial change. */
  readonly needsRepair?: boolean;
}

export interface TargetContext {
  /** The target's name. Use it to mark what the target creates. */
  readonly name: string;
  /** Aborts when the time is up. Another watchdog may then take over, so start no more writes. */
  readonly signal: AbortSignal;
  /** The watchdog's `fetch`, tied to `signal`. It sends nothing once the time is up. */
  readonly fetch: typeof fetch;
}

/** An outside system that can switch cohorts off. A custom target needs only `apply`. */
export interface Target {
  /** Switches off exactly these cohorts. It must be safe to repeat. If it rejects, it is retried. */
  apply(wanted: WantedState, context: TargetContext): Promise<void>;
  /**
   * With `read`, `apply` is called only if there is a difference, and a second reading confirms it.
   * Without it, `apply` is called at every check, and its success is the confirmation.
   */
  read?(context: TargetContext): Promise<TargetReading>;
  /** Checks access without changing a flag. Default: `read`. */
  check?(context: TargetContext): Promise<void>;
  /**
   * Says which flag this is. The ledger stores and shows it, so it must contain no secret. If it
   * changes, every rollback must be confirmed again.
   */
  readonly description?: string;
}

/** A target, with the experiments whose rollbacks it applies. */
export interface NamedTarget {
  /** Watchdogs that use the same name take turns at the target. */
  readonly name: string;
  readonly target: Target;
  readonly experiments: readonly string[];
  /** How often to check it while nothing changes, such as `5m`. Default: `30s`. */
  readonly recheckEvery?: string;
}

/**
 * A failure whose message is safe to show. The message is logged, stored in the ledger and sent to
 * the channels, so it must not contain a URL or a secret. For any other error, only the code or
 * class name is shown.
 */
export class TargetError extends Error {
  override readonly name = 'TargetError';
  /** How long the target asked the watchdog to wait, in milliseconds. */
  readonly retryAfter: number | undefined;

  constructor(message: string, options: { retryAfter?: number } = {}) {
    super(message);
    this.retryAfter = options.retryAfter;
  }
}
