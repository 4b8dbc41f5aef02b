import { type Ledger, LedgerRefusedError, LedgerUnavailableError } from '@runledger/sdk';
import type { Clock } from './clock.ts';
import { CheckInDocument } from './generated/graphql.ts';

/** A slower response counts as an interruption, because workers were kept waiting too. */
const SLOW_RESPONSE_MS = 2000;
/**
 * The longest pause between requests. An interruption may have begun this long before the request
 * that detects it.
 */
export const PASS_INTERVAL_MS = 900;
const CHECK_IN_INTERVAL_MS = 500;
const CHECK_IN_TIMEOUT_MS = 3000;
const REQUEST_TIMEOUT_MS = 10_000;

/**
 * The ledger gives each refusal a specific code, so these codes mean that a gateway answered
 * instead.
 */
const GATEWAY_ERROR_CODES = ['UNKNOWN', 'INTERNAL_SERVER_ERROR'];

const isInterruption = (error: unknown): boolean =>
  error instanceof LedgerUnavailableError ||
  (error instanceof LedgerRefusedError && GATEWAY_ERROR_CODES.includes(error.code));

/**
 * Sends the watchdog's requests to the ledger and detects interruptions: requests that fail to
 * reach it, and slow responses. It remembers an interruption until a check-in has reported it.
 */
export class LedgerConnection {
  private lastResponseAt: number;
  private lastCheckInAt = -Infinity;
  private interruptedSince: number | undefined;
  private hasConnected = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
    private readonly beforeRequest?: () => void,
  ) {
    this.lastResponseAt = clock.monotonic();
  }

  readonly request: Ledger['request'] = async (document, variables, options) => {
    this.beforeRequest?.();
    const sentAt = this.clock.monotonic();
    const markInterrupted = (): void => {
      this.interruptedSince ??= Math.max(this.lastResponseAt, sentAt - PASS_INTERVAL_MS);
    };
    try {
      const requestOptions = { timeout: REQUEST_TIMEOUT_MS, ...options, signal: this.signal };
      const response = await this.ledger.request(document, variables, requestOptions);
      if (this.clock.monotonic() - sentAt > SLOW_RESPONSE_MS) markInterrupted();
      this.lastResponseAt = this.clock.monotonic();
      this.hasConnected ||= this.interruptedSince === undefined;
      return response;
    } catch (error) {
      if (isInterruption(error)) markInterrupted();
      throw error;
    }
  };

  /** Must be called before every decision, so that the ledger knows of any outage by then. */
  async checkIn(): Promise<void> {
    const checkedInRecently = this.clock.monotonic() - this.lastCheckInAt < CHECK_IN_INTERVAL_MS;
    if (checkedInRecently && this.interruptedSince === undefined) return;

    await this.sendCheckIn();
    // A slow check-in is itself an interruption. Repeat it only once, or a ledger that is always
    // slow would never get a decision.
    if (this.interruptedSince !== undefined) await this.sendCheckIn();
  }

  private async sendCheckIn(): Promise<void> {
    const { interruptedSince } = this;
    const sentAt = this.clock.monotonic();
    const unreachableFor =
      interruptedSince === undefined ? null : `${Math.ceil(sentAt - interruptedSince)}ms`;
    const variables = { unreachableFor, sinceStart: !this.hasConnected };
    await this.request(CheckInDocument, variables, { timeout: CHECK_IN_TIMEOUT_MS });
    this.lastCheckInAt = sentAt;
    // A delayed check-in understates the interruption, so keep it to be reported again.
    if (this.clock.monotonic() - sentAt > SLOW_RESPONSE_MS) return;
    this.interruptedSince = undefined;
    this.hasConnected = true;
  }
}
