import { launchDarkly, type NamedTarget, type Target, TargetError } from '@runledger/watchdog';
import { type FlagRule, OFF, ON, OWN_RULE, TARGET, type Writer } from '../model/reality/flag.ts';
import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';

// The adapter loads this on first use. Reading a file then would take real time, and break replays.
await import('../../../packages/watchdog/src/targets/launchdarkly-responses.ts');

export const FLAG_URL = 'http://flags.invalid';
export const TARGET_FAULTS = [
  'is down',
  'refuses',
  'throttles',
  'is slow',
  'loses its answer',
] as const;
export type TargetKind = 'LaunchDarkly' | 'custom' | 'custom, without read';

type Fault = (typeof TARGET_FAULTS)[number];
type Patch = readonly { op: string; path: string; value?: any }[];

const STATUS_BY_FAULT: Partial<Record<Fault, number>> = {
  'is down': 503,
  refuses: 403,
  throttles: 429,
};

const ruleFor = (ref: string, variation: number, values: readonly string[]): FlagRule => ({
  ...{ ref, variation },
  clauses: [{ contextKind: 'user', attribute: 'cohort', op: 'in', values, negate: false }],
});

/**
 * One flag of a flag service, which people and every watchdog change. A watchdog uses either the real
 * LaunchDarkly adapter, whose writes are conditional, or a custom target, whose writes are not.
 */
export class FlagService {
  private rules: readonly FlagRule[] = [];
  private version = 0;
  private fault: Fault | undefined;
  private faultyUntil = 0;
  /** Unlike other faults, this may outlast the fault phase. */
  private downUntil = 0;
  private readonly process: Process;

  constructor(
    private readonly world: World,
    private readonly kind: TargetKind,
  ) {
    world.count(`targets: ${kind}`);
    this.process = world.spawn({ name: 'flags', clockSkew: 0 });
  }

  injectFault(fault: Fault, milliseconds: number) {
    [this.fault, this.faultyUntil] = [fault, this.world.now + milliseconds];
  }

  goDown(milliseconds: number) {
    this.downUntil = this.world.now + milliseconds;
  }

  /** Adds a person's own rule, or removes or edits the watchdog's. */
  changeByHand(cohort: string) {
    const { pick } = this.process.random;
    const added = ruleFor(`by-hand-${this.version}`, pick([ON, OFF]), [cohort]);
    const changes = [
      [added, ...this.rules],
      [...this.rules, added],
      this.withOwnRule([]),
      this.withOwnRule([cohort]),
    ];
    this.store(pick(changes), 'a person');
  }

  targetFor(client: Process): NamedTarget {
    const options = { url: FLAG_URL, token: 'token', flag: 'loot', environment: 'live' };
    const target =
      this.kind === 'LaunchDarkly'
        ? launchDarkly({ ...options, attribute: 'cohort' })
        : this.customTarget(client);
    return { name: TARGET.name, experiments: [TARGET.experiment], recheckEvery: '4s', target };
  }

  /** The part of LaunchDarkly's API that the adapter uses. */
  async fetch(client: Process, { method, body, signal }: RequestInit) {
    let json: object | undefined;
    const status = await this.call(client, method === 'PATCH', signal!, (writer) => {
      if (method === 'PATCH') return this.patch(JSON.parse(body as string).patch, writer);
      const live = { version: this.version, offVariation: OFF, rules: this.rules };
      json = { variations: [true, false], environments: { live } };
      return 200;
    });
    const headers = new Headers(status === 429 ? { 'retry-after': '2' } : {});
    return { status, headers, ok: status < 300, json: () => Promise.resolve(json) } as Response;
  }

  private customTarget(client: Process): Target {
    const call = async (
      isWrite: boolean,
      signal: AbortSignal,
      handle: (writer: Writer) => void,
    ) => {
      const status = await this.call(client, isWrite, signal, (writer) => (handle(writer), 200));
      if (status !== 200)
        throw new TargetError(String(status), status === 429 ? { retryAfter: 2000 } : {});
    };
    const apply: Target['apply'] = ({ cohorts }, { signal }) =>
      call(true, signal, (writer) => this.store(this.withOwnRule(cohorts), writer));
    const read: Target['read'] = async ({ signal }) => {
      let rules: readonly FlagRule[] = [];
      await call(false, signal, () => (rules = this.rules));
      const isFirst = rules[0]?.ref === OWN_RULE;
      const needsRepair = !isFirst && rules.some(({ ref }) => ref === OWN_RULE);
      return { off: isFirst ? rules[0]!.clauses[0]!.values : [], needsRepair };
    };
    return this.kind === 'custom' ? { apply, read } : { apply };
  }

  /** A request that has been sent is handled even if its client has given up or died. */
  private call(
    client: Process,
    isWrite: boolean,
    signal: AbortSignal,
    handle: (writer: Writer) => number,
  ) {
    const { world } = this;
    const { between, pick } = this.process.random;
    const injected = !world.faultsStopped && world.now < this.faultyUntil ? this.fault : undefined;
    const fault = world.now < this.downUntil ? 'is down' : injected;
    const isSlow = fault === 'is slow' && isWrite;
    const delayMs = isSlow ? pick([between(500, 5000), between(20_000, 28_000)]) : between(2, 40);
    if (isSlow || (fault && fault !== 'is slow')) world.recordFault(`target ${fault}`);
    if (isSlow) world.emit('flagWriteDelayed', delayMs);

    return new Promise<number>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      this.process.after(delayMs, () => {
        if (isSlow && signal.aborted)
          world.count('writes that reached a target after their timeout');
        const status = STATUS_BY_FAULT[fault!] ?? handle(isSlow ? 'a slow request' : 'a watchdog');
        client.after(between(2, 40), () =>
          resolve(fault === 'loses its answer' && isWrite ? 504 : status),
        );
      });
    });
  }

  private patch(operations: Patch, writer: Writer) {
    const rules = [...this.rules];
    for (const { op, path, value } of operations) {
      const index = Number(path.split('/').at(-1));
      if (op === 'test' && value !== this.version) return 409;
      if (op === 'remove') rules.splice(index, 1);
      if (op === 'add') rules.splice(index, 0, value);
    }
    this.store(rules, writer);
    return 200;
  }

  private withOwnRule(cohorts: readonly string[]) {
    const others = this.rules.filter(({ ref }) => ref !== OWN_RULE);
    return cohorts.length > 0 ? [ruleFor(OWN_RULE, OFF, cohorts), ...others] : others;
  }

  private store(rules: readonly FlagRule[], writer: Writer) {
    [this.rules, this.version] = [rules, this.version + 1];
    const describe = ({ ref, clauses }: FlagRule) => `${ref}=${clauses[0]!.values.join()}`;
    this.world.trace(() => `${writer} sets the flag to [${rules.map(describe).join(' ')}]`);
    this.world.emit('flagChanged', rules, writer);
  }
}
