import type { Machine, Process } from './scheduler.ts';
import type { World } from './world.ts';

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;
}

export interface Listener {
  readonly process: Process;
  answer(url: string, init: RequestInit): Promise<Reply>;
}

/** The chance of each mishap, for one message. */
export type Weather = Record<'drop' | 'delay' | 'duplicate' | 'loseReply', number>;

export const FAIR: Weather = { drop: 0, delay: 0, duplicate: 0, loseReply: 0 };

const broken = (code: string) => new TypeError('fetch failed', { cause: { code } });

/** As much of a Response as a client reads. A real one costs more than the ledger's answer. */
const responseOf = ({ status, headers, body }: Reply) =>
  ({ status, headers, ok: status < 300, text: () => Promise.resolve(body) }) as Response;

/** Carries requests to the server and replies back, or fails to. */
export class Network {
  listener: Listener | undefined;
  weather = FAIR;

  private readonly cutUntil = new Map<Machine, number>();
  private readonly router: Process;

  constructor(private readonly world: World) {
    this.router = world.spawn({ name: 'network', skew: 0 });
  }

  /** Nothing reaches the machine or leaves it, and nobody is told. */
  cutOff(machine: Machine, milliseconds: number) {
    const until = Math.max(this.cutUntil.get(machine) ?? 0, this.world.now + milliseconds);
    this.cutUntil.set(machine, until);
  }

  heal() {
    this.weather = FAIR;
    this.cutUntil.clear();
  }

  fetchFrom(client: Process): typeof fetch {
    return (url, init = {}) =>
      new Promise((resolve, reject) => {
        const { signal, ...request } = init;
        signal?.addEventListener('abort', () => reject(signal.reason as Error));
        this.world.emit('sent', init.body as string);

        const settle = (outcome: Reply | Error) =>
          client.after(this.latency(), () =>
            outcome instanceof Error ? reject(outcome) : resolve(responseOf(outcome)),
          );
        const send = (latency: number, back: typeof settle | undefined) =>
          this.router.after(latency, () => this.arrive(client, url as string, request, back));

        if (this.befalls('duplicate', 'request duplicated'))
          send(this.router.dice.between(1, 6000), undefined);
        if (!this.befalls('drop', 'request dropped')) send(this.latency(), settle);
        else if (this.router.dice.chance(0.5)) settle(broken('ECONNRESET'));
      });
  }

  private arrive(
    client: Process,
    url: string,
    request: RequestInit,
    back: ((outcome: Reply | Error) => void) | undefined,
  ) {
    const { listener, world } = this;
    if (this.separates(client, listener)) return;
    if (!listener?.process.alive) return back?.(broken('ECONNREFUSED'));

    listener.process.run(async () => {
      const body = request.body as string;
      const exchange = { body };
      world.trace(() => `< ${client.machine.name} ${body.replace(/"query":".*?[^\\]",/, '')}`);
      world.emit('arrived', exchange);
      const reply = await listener.answer(url, request);
      if (!listener.process.alive) return;
      world.trace(() => `> ${client.machine.name} ${reply.body}`);
      world.emit('answered', exchange, reply.body);

      if (this.separates(client, listener)) return;
      if (!this.befalls('loseReply', 'reply lost after the commit')) back?.(reply);
      else if (this.router.dice.chance(0.5)) back?.(broken('ECONNRESET'));
    });
  }

  private separates(...ends: [Process, Listener | undefined]) {
    return [ends[0], ends[1]?.process].some(
      (end) => end && (this.cutUntil.get(end.machine) ?? 0) > this.world.now,
    );
  }

  private latency() {
    const { dice } = this.router;
    return this.befalls('delay', 'message delayed')
      ? dice.between(20, dice.pick([300, 2000, 7000]))
      : dice.pick([2, 2, 2, 5]);
  }

  private befalls(mishap: keyof Weather, fault: string) {
    const struck = this.router.dice.chance(this.weather[mishap]);
    if (struck) this.world.strike(fault);
    return struck;
  }
}
