import { type Ledger, LedgerRefusedError, LedgerUnavailableError } from '@runledger/sdk';
import { CheckInDocument } from './generated/graphql.ts';
import type { Clock } from './surroundings.ts';

/** An answer that takes longer is as bad as none: workers were kept waiting as well. */
const PROMPT = 2000;
/** The longest pause between requests. A break may have begun that long before it was noticed. */
export const PASS_EVERY = 900;
const CHECK_IN_EVERY = 500;
const CHECK_IN_TIMEOUT = 3000;
const TIMEOUT = 10_000;

/** The ledger gives each refusal a code of its own. With these, a gateway has answered for it. */
const NOT_THE_LEDGERS = ['UNKNOWN', 'INTERNAL_SERVER_ERROR'];

const isBreak = (error: unknown): boolean =>
  error instanceof LedgerUnavailableError ||
  (error instanceof LedgerRefusedError && NOT_THE_LEDGERS.includes(error.code));

/** The watchdog's line to the ledger. It remembers any break until the ledger has heard of it. */
export class Contact {
  private answeredAt: number;
  private checkedInAt = -Infinity;
  private brokenSince: number | undefined;
  private hasGotThrough = false;

  constructor(
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {
    this.answeredAt = clock.monotonic();
  }

  readonly request: Ledger['request'] = async (document, variables, options) => {
    const askedAt = this.clock.monotonic();
    const noteBreak = (): void => {
      this.brokenSince ??= Math.max(this.answeredAt, askedAt - PASS_EVERY);
    };
    try {
      const limits = { timeout: TIMEOUT, ...options, signal: this.signal };
      const answer = await this.ledger.request(document, variables, limits);
      if (this.clock.monotonic() - askedAt > PROMPT) noteBreak();
      this.answeredAt = this.clock.monotonic();
      this.hasGotThrough ||= this.brokenSince === undefined;
      return answer;
    } catch (error) {
      if (isBreak(error)) noteBreak();
      throw error;
    }
  };

  /** Must precede every decision, so that none is made in ignorance of an outage. */
  async checkIn(): Promise<void> {
    const recently = this.clock.monotonic() - this.checkedInAt < CHECK_IN_EVERY;
    if (recently && this.brokenSince === undefined) return;

    await this.report();
    // A slow check-in is itself a break. One more will do, or a slow ledger would get no decisions.
    if (this.brokenSince !== undefined) await this.report();
  }

  private async report(): Promise<void> {
    const { brokenSince } = this;
    const askedAt = this.clock.monotonic();
    const unreachableFor =
      brokenSince === undefined ? null : `${Math.ceil(askedAt - brokenSince)}ms`;
    const variables = { unreachableFor, sinceStart: !this.hasGotThrough };
    await this.request(CheckInDocument, variables, { timeout: CHECK_IN_TIMEOUT });
    this.checkedInAt = askedAt;
    // A report that was itself held up understates the break, and is made again.
    if (this.clock.monotonic() - askedAt > PROMPT) return;
    this.brokenSince = undefined;
    this.hasGotThrough = true;
  }
}
