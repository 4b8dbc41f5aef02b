import { setMaxListeners } from 'node:events';
import type { Ledger } from '@runledger/sdk';
import type { RoutedChannel } from '../channels/channel.ts';
import {
  type DeliveryFragment,
  type DeliveryReportInput,
  LeaseDeliveriesDocument,
  RegisterChannelsDocument,
  ReportDeliveryDocument,
} from '../generated/graphql.ts';
import type { Clock, Log } from '../surroundings.ts';
import { compose } from './compose.ts';
import { tryToSend } from './try-to-send.ts';

const LOOK_EVERY = 500;
const REGISTER_EVERY = 10_000;
/** A third of the ledger's lease on a delivery. */
const RENEW_EVERY = 3000;
const REQUEST_TIMEOUT = 5000;
/** On a stop, what is under way gets this long to arrive and be marked, which spares a repeat. */
const FINISH_WITHIN = 4000;

/** One channel's traffic. Lanes share nothing, so a dead channel holds up no other. */
interface Lane extends RoutedChannel {
  readonly underWay: Map<string, Promise<void>>;
  /** The receiver asked for a pause until then. */
  quietUntil: number;
}

/** Carries the ledger's outbox to the channels: it leases a message, sends it, and then marks it. */
export class Courier {
  private readonly lanes: Map<string, Lane>;
  private readonly abandon = new AbortController();
  private nap = new AbortController();
  private registeredAt = -Infinity;

  constructor(
    private readonly ledger: Ledger,
    channels: readonly RoutedChannel[],
    private readonly around: { readonly clock: Clock; readonly log: Log; readonly site: string },
  ) {
    this.lanes = new Map(
      channels.map((each) => [each.name, { ...each, underWay: new Map(), quietUntil: -Infinity }]),
    );
    if (this.lanes.size < channels.length) throw new Error('Two channels have the same name.');
    setMaxListeners(0, this.abandon.signal);
  }

  /** Must succeed once before anything is decided, or the first notifications would go nowhere. */
  async register(request: Ledger['request']): Promise<void> {
    if (this.lanes.size === 0) return;
    const channels = [...this.lanes.values()].map(({ name, routes, remindEvery, channel }) => ({
      name,
      routes: routes?.map(({ jobs, types }) => ({
        jobs: jobs && [...jobs],
        types: types && [...types],
      })),
      remindEvery: channel.repeatEvery ?? remindEvery,
      remindAlways: channel.repeatEvery !== undefined,
    }));
    await request(RegisterChannelsDocument, { channels }, { timeout: REQUEST_TIMEOUT });
    this.registeredAt = this.around.clock.monotonic();
  }

  /** There may be something new to send. */
  wake(): void {
    this.nap.abort();
  }

  async run(signal: AbortSignal): Promise<void> {
    if (this.lanes.size === 0) return;
    const { clock, log } = this.around;
    const request: Ledger['request'] = (document, variables, options) =>
      this.ledger.request(document, variables, { timeout: REQUEST_TIMEOUT, ...options, signal });
    signal.addEventListener('abort', () => this.wake());

    for (let failing = false; !signal.aborted;) {
      const nap = (this.nap = new AbortController());
      try {
        await this.takeOnMore(request);
        if (clock.monotonic() - this.registeredAt >= REGISTER_EVERY) await this.register(request);
        failing = false;
      } catch (error) {
        if (!failing && !nap.signal.aborted)
          log.error({ cause: (error as Error).message }, 'outbox unavailable');
        failing = true;
      }
      await clock.sleep(LOOK_EVERY, nap.signal);
    }
    await this.finish();
  }

  private async takeOnMore(request: Ledger['request']): Promise<void> {
    const now = this.around.clock.monotonic();
    const channels = [...this.lanes.values()]
      .filter(({ quietUntil }) => quietUntil <= now)
      .map(({ name, channel, underWay }) => ({
        channel: name,
        count: (channel.concurrency ?? 1) - underWay.size,
      }))
      .filter(({ count }) => count > 0);
    if (channels.length === 0) return;

    for (const delivery of (await request(LeaseDeliveriesDocument, { channels })).leaseDeliveries) {
      const lane = this.lanes.get(delivery.channel);
      // While the ledger is away a lease can lapse, and come back to the watchdog that still has it.
      if (!lane || lane.underWay.has(delivery.id)) continue;
      const carried = this.carry(lane, delivery).finally(() => {
        lane.underWay.delete(delivery.id);
        this.wake();
      });
      lane.underWay.set(delivery.id, carried);
    }
  }

  private async carry(lane: Lane, delivery: DeliveryFragment): Promise<void> {
    const { clock, log, site } = this.around;
    const { notification } = delivery;
    const sent = new AbortController();
    const renewing = this.keepLeased(delivery, sent.signal);
    const failure = await tryToSend(
      lane.channel,
      () => compose(notification, site),
      clock,
      this.abandon.signal,
    );
    sent.abort();
    await renewing;

    const fields = {
      channel: lane.name,
      id: notification.id,
      type: notification.type,
      try: delivery.tries,
    };
    if (failure && this.abandon.signal.aborted) {
      log.warn(fields, 'delivery cut short by the stop');
      return;
    }
    if (failure) log.error({ ...fields, cause: failure.message }, 'delivery failed');
    else log.info(fields, 'delivered');
    if (failure?.retryAfter) lane.quietUntil = clock.monotonic() + failure.retryAfter;

    const report = failure && {
      outcome: failure.permanent ? ('REJECTED' as const) : ('RETRY' as const),
      error: failure.message,
      retryAfter: failure.retryAfter === undefined ? null : `${failure.retryAfter}ms`,
    };
    await this.report(delivery, report ?? { outcome: 'SENT' }, this.abandon.signal);
  }

  private async keepLeased(delivery: DeliveryFragment, until: AbortSignal): Promise<void> {
    for (;;) {
      await this.around.clock.sleep(RENEW_EVERY, until);
      if (until.aborted) return;
      await this.report(delivery, { outcome: 'SENDING' }, until);
    }
  }

  /** Keeps trying, and never rejects. If it is lost, the lease lapses and the message is sent again. */
  private async report(
    { id, tries }: DeliveryFragment,
    report: Omit<DeliveryReportInput, 'id' | 'try'>,
    signal: AbortSignal,
  ): Promise<void> {
    const input = { id, try: tries, ...report };
    try {
      await this.ledger.request(
        ReportDeliveryDocument,
        { input },
        { retry: true, timeout: Infinity, signal },
      );
    } catch (error) {
      if (!signal.aborted)
        this.around.log.error({ id, cause: (error as Error).message }, 'delivery not marked');
    }
  }

  private async finish(): Promise<void> {
    const underWay = Promise.all(
      [...this.lanes.values()].flatMap((lane) => [...lane.underWay.values()]),
    );
    await Promise.race([underWay, this.around.clock.sleep(FINISH_WITHIN, this.abandon.signal)]);
    this.abandon.abort();
    await underWay;
  }
}
