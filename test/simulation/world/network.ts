import type { Exchange, SentRequest } from '../model/events.ts';
import type { Machine, Process } from './scheduler.ts';
import type { World } from './world.ts';

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly body: string;
}

export interface Endpoint {
  readonly process: Process;
  handle(url: string, init: RequestInit): Promise<Reply>;
}

/** The probability of each network fault, per message. */
export type FaultRates = Record<'drop' | 'delay' | 'duplicate' | 'loseReply', number>;

export const NO_FAULTS: FaultRates = { drop: 0, delay: 0, duplicate: 0, loseReply: 0 };

const fetchError = (code: string) => new TypeError('fetch failed', { cause: { code } });

/** Only the parts of a Response that clients read. A real one costs more than handling the request. */
const toResponse = ({ status, headers, body }: Reply) =>
  ({ status, headers, ok: status < 300, text: () => Promise.resolve(body) }) as Response;

/** Carries requests through a load balancer to the servers, and replies to the clients, and injects network faults. */
export class Network {
  readonly balancer: Machine = { name: 'network', clockSkew: 0 };
  faultRates = NO_FAULTS;

  private endpoints: readonly Endpoint[] = [];
  private readonly partitionedUntil = new Map<Machine, number>();
  private readonly router: Process;

  constructor(private readonly world: World) {
    this.router = world.spawn(this.balancer);
  }

  add(endpoint: Endpoint) {
    const { machine } = endpoint.process;
    this.endpoints = [
      ...this.endpoints.filter((each) => each.process.machine !== machine),
      endpoint,
    ];
  }

  remove(endpoint: Endpoint) {
    this.endpoints = this.endpoints.filter((each) => each !== endpoint);
  }

  /** Silently drops all messages to and from the machine. */
  partition(machine: Machine, milliseconds: number) {
    const until = Math.max(this.partitionedUntil.get(machine) ?? 0, this.world.now + milliseconds);
    this.partitionedUntil.set(machine, until);
  }

  heal() {
    this.faultRates = NO_FAULTS;
    this.partitionedUntil.clear();
  }

  fetchFrom(client: Process): typeof fetch {
    return (url, init = {}) =>
      new Promise((resolve, reject) => {
        if (!client.alive) return;
        const { signal, ...options } = init;
        const body = (init.body ?? '') as string;
        const request = { client, url: (url as URL | string).toString(), body, sentAt: client.now };
        signal?.addEventListener('abort', () => reject(signal.reason as Error));
        this.world.emit('requestSent', request);

        const respondToClient = (outcome: Reply | Error, exchange?: Exchange) =>
          client.after(this.latency(), () => {
            if (exchange && !signal?.aborted) this.world.emit('replyReceived', exchange);
            if (outcome instanceof Error) reject(outcome);
            else resolve(toResponse(outcome));
          });
        const send = (latency: number, respond: typeof respondToClient | undefined) =>
          this.router.after(request.sentAt - this.world.now + latency, () =>
            this.deliver(request, options, respond),
          );

        if (this.maybeInject('duplicate', 'request duplicated'))
          send(this.router.random.between(1, 6000), undefined);
        if (!this.maybeInject('drop', 'request dropped')) send(this.latency(), respondToClient);
        else if (this.router.random.chance(0.5)) respondToClient(fetchError('ECONNRESET'));
      });
  }

  private deliver(
    request: SentRequest,
    options: RequestInit,
    respond: ((outcome: Reply | Error, exchange?: Exchange) => void) | undefined,
  ) {
    const { client, url, body } = request;
    const { endpoints, world } = this;
    if (this.isPartitioned(client)) return;
    const endpoint = endpoints.at(this.router.random.between(0, endpoints.length - 1));
    if (!endpoint?.process.alive) return respond?.(fetchError('ECONNREFUSED'));

    endpoint.process.run(async () => {
      const exchange = { request };
      world.trace(
        () => `< ${client.machine.name} ${body.replace(/"query":".*?[^\\]",/, '') || url}`,
      );
      world.emit('requestArrived', exchange);
      const reply = await endpoint.handle(url, options);
      if (!endpoint.process.alive) return;
      world.trace(() => `> ${client.machine.name} ${reply.body}`);
      world.emit('replySent', exchange, reply);

      if (this.isPartitioned(client)) return;
      if (!this.maybeInject('loseReply', 'reply lost after the commit')) respond?.(reply, exchange);
      else if (this.router.random.chance(0.5)) respond?.(fetchError('ECONNRESET'));
    });
  }

  private isPartitioned({ machine }: Process) {
    return [machine, this.balancer].some(
      (end) => (this.partitionedUntil.get(end) ?? 0) > this.world.now,
    );
  }

  private latency() {
    const { random } = this.router;
    return this.maybeInject('delay', 'message delayed')
      ? random.between(20, random.pick([300, 2000, 7000]))
      : random.pick([2, 2, 2, 5]);
  }

  private maybeInject(kind: keyof FaultRates, fault: string) {
    const isInjected = this.router.random.chance(this.faultRates[kind]);
    if (isInjected) this.world.recordFault(fault);
    return isInjected;
  }
}
