import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { formatDuration } from '@runledger/duration';
import type { Message, RoutedChannel } from '../channels/channel.ts';
import type { Clock, Log } from '../surroundings.ts';
import { tryToSend } from './try-to-send.ts';

const RAISE_AFTER = 10_000;
const RETRY_FOR = 24 * 60 * 60_000;
const PAUSES = { first: 1000, longest: 60_000 };

/**
 * Tells people that the ledger cannot be reached, and that it is back. These messages cannot pass
 * through the ledger's outbox, so they wait in memory, in order, for each channel on its own.
 */
export class Alarm {
  private readonly queues = new Map<RoutedChannel, Promise<void>>();
  private failingSince: number | undefined;
  private raised: string | undefined;

  constructor(
    private readonly channels: readonly RoutedChannel[],
    private readonly around: { readonly clock: Clock; readonly log: Log; readonly site: string },
    private readonly signal: AbortSignal,
  ) {}

  passFailed(beganAt: number, cause: string): void {
    this.failingSince ??= beganAt;
    if (this.raised !== undefined || this.silence() < RAISE_AFTER) return;
    this.raised = randomUUID();
    this.broadcast(this.raised, {
      type: 'ledger.unreachable',
      phase: 'firing',
      severity: 'critical',
      title: 'The ledger cannot be reached',
      lines: [
        `The watchdog on ${hostname()} has not got through for ${this.silenceInWords()}, and decides nothing meanwhile.`,
        cause,
      ],
    });
  }

  passWorked(): void {
    if (this.raised !== undefined) {
      this.broadcast(this.raised, {
        type: 'ledger.recovered',
        phase: 'resolved',
        severity: 'info',
        title: 'The ledger is back',
        lines: [`The watchdog on ${hostname()} got through again after ${this.silenceInWords()}.`],
      });
    }
    this.raised = undefined;
    this.failingSince = undefined;
  }

  private silence(): number {
    const now = this.around.clock.monotonic();
    return now - (this.failingSince ?? now);
  }

  private silenceInWords(): string {
    return formatDuration(Math.round(this.silence() / 1000) * 1000);
  }

  private broadcast(
    episode: string,
    content: Pick<Message, 'type' | 'phase' | 'severity' | 'title' | 'lines'>,
  ): void {
    const watchdog = hostname();
    const message: Message = {
      ...content,
      id: `msg_${episode}_${content.phase}`,
      timestamp: new Date().toISOString(),
      // Not the episode's, so that a watchdog which is restarted meanwhile closes the same alert.
      thread: `unreachable/${watchdog}`,
      labels: { watchdog },
      link: `${this.around.site}/`,
      data: { watchdog, unreachableForMs: Math.round(this.silence()) },
    };
    // Every job is concerned, so only a route's types matter.
    const wanted = ({ routes }: RoutedChannel): boolean =>
      routes?.some(({ types }) => types?.some((type) => type === message.type) ?? true) ?? true;

    for (const each of this.channels.filter(wanted)) {
      const ahead = this.queues.get(each) ?? Promise.resolve();
      this.queues.set(
        each,
        ahead.then(() => this.deliver(each, message)),
      );
    }
  }

  private async deliver({ name, channel }: RoutedChannel, message: Message): Promise<void> {
    const { clock, log } = this.around;
    const giveUpAt = clock.monotonic() + RETRY_FOR;
    const stopped = (): boolean => this.signal.aborted;
    for (let tries = 1; !stopped(); tries++) {
      const failure = await tryToSend(channel, () => message, clock, this.signal);
      const fields = { channel: name, id: message.id, type: message.type, try: tries };
      if (failure && stopped()) log.warn(fields, 'delivery cut short by the stop');
      else if (failure) log.error({ ...fields, cause: failure.message }, 'delivery failed');
      else log.info(fields, 'delivered');
      if (!failure || failure.permanent || clock.monotonic() >= giveUpAt) return;

      const backoff = Math.min(PAUSES.first * 2 ** (tries - 1), PAUSES.longest);
      await clock.sleep(Math.max(backoff, failure.retryAfter ?? 0), this.signal);
    }
  }
}
