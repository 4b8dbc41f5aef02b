export const MESSAGE_TYPES = [
  'incident.opened',
  'incident.updated',
  'incident.resolved',
  'incident.reminder',
  'ledger.unreachable',
  'ledger.recovered',
  'ledger.outage',
  'cohort.rolled_back',
  'cohort.frozen',
  'cohort.resumed',
] as const;
export type MessageType = (typeof MESSAGE_TYPES)[number];

/** A notification, ready to send. All of its text is plain, and may hold anything that users typed. */
export interface Message {
  /** The same on every try, so that a receiver can drop a repeat. It holds no dot. */
  readonly id: string;
  /** `channel.test` is the trial message, which no route names. */
  readonly type: MessageType | 'channel.test';
  readonly timestamp: string;
  /** The same for every message about one incident, one cohort, or one break of the ledger. */
  readonly thread: string;
  /** What it does to its thread. A `notice` stands alone, and nothing will resolve it. */
  readonly phase: 'firing' | 'resolved' | 'notice';
  readonly severity: 'critical' | 'error' | 'warning' | 'info';
  /** What it is about, such as `job`. They are the same for every message of a thread. */
  readonly labels: Readonly<Record<string, string>>;
  /** One line. */
  readonly title: string;
  readonly lines: readonly string[];
  readonly link: string;
  /** The facts, for programs. */
  readonly data: object;
}

/** A way to reach people. This is all that a channel of your own has to implement. */
export interface Channel {
  /**
   * Resolves once the receiver has accepted the message. After a rejection it is tried again.
   * The signal aborts when the try has taken too long.
   */
  send(message: Message, signal: AbortSignal): Promise<void>;
  /** How many messages, each of another thread, may be under way at once. Default: 1. */
  readonly concurrency?: number;
  /** For a receiver that forgets: how often to repeat every open incident, acknowledged or not. */
  readonly repeatEvery?: string;
}

/**
 * A failure in words that are safe to show. They go to the log and the ledger, so they must hold no
 * URL or secret. Of any other error, only its code or class name is shown.
 */
export class DeliveryError extends Error {
  override readonly name = 'DeliveryError';
  /** The receiver will never accept this message, so it is not tried again. */
  readonly permanent: boolean;
  /** The milliseconds for which the receiver asked to be left alone. */
  readonly retryAfter: number | undefined;

  constructor(message: string, options: { permanent?: boolean; retryAfter?: number } = {}) {
    super(message);
    this.permanent = options.permanent ?? false;
    this.retryAfter = options.retryAfter;
  }
}

export interface Route {
  /** Job names, each of which may end in `*`. Default: every job. */
  readonly jobs?: readonly string[];
  /** Default: all but `cohort.*`. */
  readonly types?: readonly MessageType[];
}

/** A channel, with what is sent to it. */
export interface RoutedChannel {
  /** Watchdogs that use the same name share its messages, and each message is sent once. */
  readonly name: string;
  readonly channel: Channel;
  /** It gets what any of them wants. Default: one route with nothing set. */
  readonly routes?: readonly Route[];
  /** How often to tell it again of an incident that nobody has acknowledged, such as `4h`. */
  readonly remindEvery?: string;
}
