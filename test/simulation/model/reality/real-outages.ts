import type { Machine } from '../../world/scheduler.ts';
import type { World } from '../../world/world.ts';
import type { History, Interval } from '../history.ts';

const OUTAGE_THRESHOLD_MS = 2000;
/** The time allowed for a watchdog to notice a partition, and for its check-in to be delayed. */
const MAX_DETECTION_DELAY_MS = 3000;
/** How far the ledger's idea of an outage's start and end may be from the truth. */
const MARGIN_MS = 1100;

function merge(intervals: readonly Interval[]) {
  const merged: Interval[] = [];
  for (const next of intervals.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const last = merged.at(-1);
    if (!last || next.startedAt > last.endedAt) merged.push(next);
    else merged[merged.length - 1] = { ...last, endedAt: Math.max(last.endedAt, next.endedAt) };
  }
  return merged;
}

/** When the ledger really could not take reports, whatever it has recorded. Times are on its clock. */
export class RealOutages {
  private readonly gaps: Interval[] = [];
  /** The ledger may learn of these only later. */
  private partitions: Interval[] = [];
  private stalls: (Interval & { readonly machine: Machine })[] = [];
  private hasClockStepped = false;
  private readonly faults: { startedAt: number; endedAt: number }[] = [];

  constructor(
    private readonly world: World,
    private readonly history: History,
  ) {
    this.watchCommits();
    this.watchServers();
    this.watchRoutes();
  }

  /** When no server committed anything, or a lone one restarted. The next commit must record these. */
  get standstills() {
    return merge(this.gaps);
  }

  /** The outages that the ledger must know of, once the faults have stopped. */
  get certain() {
    return merge([
      ...this.gaps,
      ...(this.hasClockStepped ? [] : [...this.partitions, ...this.stalls]),
    ]);
  }

  /** Every period that the ledger may count as an outage. Outside them it was healthy. */
  get possible() {
    const widen = ({ startedAt, endedAt }: Interval) => ({
      startedAt: startedAt - MARGIN_MS,
      endedAt: endedAt + MARGIN_MS,
    });
    return merge([...this.gaps, ...this.faults].map(widen));
  }

  private get now() {
    return Math.max(this.history.now, this.world.now);
  }

  private addFault(milliseconds: number) {
    const fault = { startedAt: this.world.now, endedAt: this.now + milliseconds };
    this.faults.push(fault);
    return fault;
  }

  private watchCommits() {
    const { world, history } = this;
    let [lastCommit, size] = [Infinity, 0];
    world.prependListener('committed', (wallClock) => {
      if (wallClock - lastCommit > OUTAGE_THRESHOLD_MS)
        this.gaps.push({ startedAt: lastCommit, endedAt: wallClock });
      lastCommit = Math.max(history.now, wallClock);
    });
    world.on('diskFilled', (milliseconds) => {
      // A report that was refused may have been sent that much earlier.
      this.addFault(milliseconds).startedAt -= OUTAGE_THRESHOLD_MS;
    });
    world.on('ledgerClockStepped', (by, milliseconds) => {
      this.hasClockStepped = true;
      // Steps can overlap, so the clock's error is at most the sum of all so far.
      size += Math.abs(by);
      this.faults.push({ startedAt: world.now - size, endedAt: this.now + milliseconds + size });
    });
  }

  /** A clean stop is no fault while another server takes requests. */
  private watchServers() {
    const { world, history } = this;
    const machines = new Set<Machine>();
    const killedAt = new Map<Machine, number>();
    let stoppedAt = Infinity;
    const serving = new Set<Machine>();
    const downtimes = new Map<Machine | 'all', { startedAt: number; endedAt: number }>();
    const endDowntime = (key: Machine | 'all') => {
      const downtime = downtimes.get(key);
      if (downtime) downtime.endedAt = this.now;
      downtimes.delete(key);
    };

    world.on('serverStopped', (machine, how) => {
      if (serving.delete(machine) && how === 'killed') killedAt.set(machine, world.now);
      this.stalls = this.stalls.filter(
        (each) => each.machine !== machine || each.endedAt <= world.now,
      );
      stoppedAt = history.now;
      for (const key of [how === 'killed' && machine, serving.size === 0 && ('all' as const)])
        if (key && !downtimes.has(key)) downtimes.set(key, this.addFault(Infinity));
    });
    world.on('serverStarted', (machine) => {
      // A server that starts alone shows that the killed ones are gone, and hold no reports.
      for (const each of serving.size === 0 ? [...killedAt.keys()] : [machine]) {
        this.addStall(each, killedAt.get(each) ?? world.now, world.now);
        killedAt.delete(each);
      }
      serving.add(machine);
      machines.add(machine);
      if (machines.size === 1 && stoppedAt < history.now)
        this.gaps.push({ startedAt: stoppedAt, endedAt: history.now });
      endDowntime(machine);
      endDowntime('all');
    });
    world.on('serverPaused', (machine, milliseconds) => {
      this.addFault(milliseconds);
      if (serving.has(machine)) this.addStall(machine, world.now, world.now + milliseconds);
    });
  }

  /** A load balancer may go on sending requests to a server that is paused or killed. */
  private addStall(machine: Machine, startedAt: number, endedAt: number) {
    if (endedAt - startedAt > OUTAGE_THRESHOLD_MS)
      this.stalls.push({ machine, startedAt, endedAt });
  }

  private watchRoutes() {
    const { world, history } = this;
    let [unwatchedUntil, lastCheckIn] = [0, 0];

    // A watchdog whose own route was cut cannot tell that from an outage.
    world.on('requestArrived', ({ request: { body } }) => {
      if (!body.includes('"operationName":"CheckIn"')) return;
      const { unreachableFor, sinceStart } = JSON.parse(body).variables;
      const unreachableMs = parseInt(unreachableFor ?? '0ms', 10);
      const now = Math.max(history.now, Date.now());
      // One that restarted meanwhile cannot tell when it began, either.
      const startedAt = Math.min(
        now - unreachableMs,
        sinceStart && lastCheckIn > 0 ? lastCheckIn : now,
      );
      if (unreachableMs > OUTAGE_THRESHOLD_MS) this.faults.push({ startedAt, endedAt: now });
      lastCheckIn = now;
    });

    // A watchdog can report a partition only if it was running throughout.
    world.on('ledgerPartitioned', (milliseconds) => {
      this.addFault(milliseconds);
      const [startedAt, endedAt] = [world.now + MAX_DETECTION_DELAY_MS, world.now + milliseconds];
      if (startedAt < endedAt && world.now > unwatchedUntil)
        this.partitions.push({ startedAt, endedAt });
    });
    world.on('processKilledOrPaused', (machine, milliseconds) => {
      if (!machine.name.startsWith('watchdog')) return;
      [this.partitions, unwatchedUntil] = [[], Math.max(unwatchedUntil, world.now + milliseconds)];
    });
    world.on('faultsStopped', () => {
      this.partitions = this.partitions.filter(({ endedAt }) => endedAt <= world.now);
    });
  }
}
