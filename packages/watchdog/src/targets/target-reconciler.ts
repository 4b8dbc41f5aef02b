import { randomUUID } from 'node:crypto';
import { type Ledger, LedgerRefusedError } from '@runledger/sdk';
import type { Clock } from '../clock.ts';
import {
  LeaseTargetsDocument,
  RefreshTargetLeaseDocument,
  RegisterTargetDocument,
  ReportTargetDocument,
  type TargetInput,
  type TargetLeaseFragment,
} from '../generated/graphql.ts';
import { LedgerPoller, REQUEST_TIMEOUT_MS } from '../ledger-poller.ts';
import type { Log } from '../log.ts';
import { TARGET_TIMEOUT_MS } from './call-target.ts';
import { reconcile, type Reconciliation } from './reconcile.ts';
import { type NamedTarget, TargetError } from './target.ts';

const REGISTER_INTERVAL_MS = 10_000;

interface TargetState extends NamedTarget {
  /** The monotonic time at which the ledger last answered its registration. */
  registeredAt: number;
  isRegistered: boolean;
  /** What was last logged of it, so that a check which finds nothing new logs nothing. */
  lastLogged?: string;
}

const inputOf = ({ name, target, experiments, recheckEvery }: NamedTarget): TargetInput => ({
  name,
  description: target.description,
  experiments: [...experiments],
  recheckEvery,
});

/**
 * Keeps the targets in step with the ledger: it leases a target, reconciles it, and reports the
 * result. The ledger says when a target is due, so nothing changes while it cannot be reached.
 * Targets share no state, so a dead one does not delay the others.
 */
export class TargetReconciler {
  private readonly id = randomUUID();
  private states = new Map<string, TargetState>();
  private readonly inFlight = new Map<string, Promise<void>>();
  private readonly poller: LedgerPoller;

  constructor(
    private readonly ledger: Ledger,
    targets: readonly NamedTarget[],
    private readonly context: {
      readonly clock: Clock;
      readonly log: Log;
      readonly fetch: typeof fetch;
    },
  ) {
    this.poller = new LedgerPoller(ledger, context);
    this.setTargets(targets);
  }

  get hasTargets(): boolean {
    return this.states.size > 0;
  }

  setTargets(targets: readonly NamedTarget[]): void {
    this.states = new Map(
      targets.map((each) => [
        // The ledger returns leases under the NFC form of the name.
        each.name.normalize('NFC'),
        { ...each, registeredAt: -Infinity, isRegistered: false },
      ]),
    );
    this.wake();
  }

  /**
   * Must succeed once before the first decision, or the first rollback would not show as pending. A
   * target that the ledger refuses is logged and tried again, so that it stops nothing else.
   */
  async registerTargets(request: Ledger['request']): Promise<void> {
    const { clock } = this.context;
    for (const state of this.states.values()) {
      if (clock.monotonic() - state.registeredAt < REGISTER_INTERVAL_MS) continue;
      try {
        const variables = { target: inputOf(state), checkNow: !state.isRegistered };
        await request(RegisterTargetDocument, variables, { timeout: REQUEST_TIMEOUT_MS });
        state.isRegistered = true;
      } catch (error) {
        const codes = ['FORBIDDEN', 'BAD_USER_INPUT'];
        if (!(error instanceof LedgerRefusedError && codes.includes(error.code))) throw error;
        state.isRegistered = false;
        this.logFailure(state, 'ledger refuses this target', error.message);
      }
      state.registeredAt = clock.monotonic();
    }
  }

  /** Polls the ledger at once, because a target may have a change to apply. */
  wake(): void {
    this.poller.wake();
  }

  run(signal: AbortSignal): Promise<void> {
    const poll = async (request: Ledger['request']): Promise<void> => {
      await this.registerTargets(request);
      await this.leaseAndReconcile(request);
    };
    const inFlight = (): Iterable<Promise<void>> => this.inFlight.values();
    return this.poller.run({ poll, inFlight, failureMessage: 'wanted state unavailable' }, signal);
  }

  private async leaseAndReconcile(request: Ledger['request']): Promise<void> {
    const idle = new Map(
      [...this.states].filter(([name, state]) => state.isRegistered && !this.inFlight.has(name)),
    );
    if (idle.size === 0) return;

    // The lease may begin as soon as the request is sent, however late the response arrives.
    const deadline = this.context.clock.monotonic() + TARGET_TIMEOUT_MS;
    const variables = { targets: [...idle.values()].map(inputOf), watchdog: this.id };
    for (const lease of (await request(LeaseTargetsDocument, variables)).leaseTargets) {
      const state = idle.get(lease.name);
      if (!state) continue;
      const working = this.reconcileAndReport(state, lease, deadline).finally(() => {
        this.inFlight.delete(lease.name);
        this.wake();
      });
      this.inFlight.set(lease.name, working);
    }
  }

  private async reconcileAndReport(
    state: TargetState,
    lease: TargetLeaseFragment,
    deadline: number,
  ): Promise<void> {
    const { clock, fetch, log } = this.context;
    const signal = this.poller.stopSignal;
    const isStopped = (): boolean => signal.aborted;
    const { name } = lease;
    const refresh = (version: number): Promise<TargetLeaseFragment> =>
      this.refreshLease(state, version);
    const options = { name, clock, fetch, deadline, signal };
    const result = await reconcile(state.target, lease, refresh, options);
    if (isStopped()) {
      log.warn({ target: name }, 'target interrupted by shutdown');
      return;
    }

    const { wanted, failure, drifted } = result;
    const retryAfter = failure?.retryAfter === undefined ? null : `${failure.retryAfter}ms`;
    const input = { name, version: wanted.version, error: failure?.message, retryAfter, drifted };
    try {
      // If the report is lost, the target is checked again.
      const requestOptions = { retry: true, timeout: TARGET_TIMEOUT_MS, signal };
      await this.ledger.request(ReportTargetDocument, { input }, requestOptions);
    } catch (error) {
      if (!isStopped())
        log.error({ target: name, cause: (error as Error).message }, 'target status not recorded');
    }
    this.logResult(state, result);
  }

  private async refreshLease(state: TargetState, version: number): Promise<TargetLeaseFragment> {
    const variables = { target: inputOf(state), version };
    const options = { timeout: REQUEST_TIMEOUT_MS, signal: this.poller.stopSignal };
    const response = await this.ledger
      .request(RefreshTargetLeaseDocument, variables, options)
      .catch(() => undefined);
    if (response?.refreshTargetLease) return response.refreshTargetLease;
    throw new TargetError('The ledger did not confirm the wanted state, so nothing was changed.');
  }

  private logResult(state: TargetState, { wanted, failure, wrote, drifted }: Reconciliation): void {
    if (failure) {
      this.logFailure(state, 'target failed', failure.message);
      return;
    }
    const { log } = this.context;
    const fields = { target: state.name, version: wanted.version, off: wanted.cohorts.length };
    const summary = JSON.stringify(wanted.experiments);
    const isRepair = drifted || (wrote && state.target.read && summary === state.lastLogged);
    if (isRepair) log.warn(fields, 'target repaired');
    else if (summary !== state.lastLogged) log.info(fields, 'target in step');

    const listed = state.experiments.map((name) => name.normalize('NFC'));
    const experiments = wanted.experiments.flatMap(({ name, rolledBack }) =>
      rolledBack.length > 0 && !listed.includes(name) ? name : [],
    );
    if (experiments.length > 0 && summary !== state.lastLogged) {
      log.warn(
        { target: state.name, experiments },
        'target keeps rollbacks of unlisted experiments',
      );
    }
    state.lastLogged = summary;
  }

  private logFailure(state: TargetState, message: string, cause: string): void {
    if (state.lastLogged !== cause) this.context.log.error({ target: state.name, cause }, message);
    state.lastLogged = cause;
  }
}
