import type { simulate } from './simulate.ts';

type Counts = Map<string, number>;

function add(sums: Counts, counts: Iterable<[string, number]>, prefix = '') {
  for (const [name, count] of counts)
    sums.set(prefix + name, (sums.get(prefix + name) ?? 0) + count);
}

const sorted = (counts: Counts) => [...counts].sort(([a], [b]) => a.localeCompare(b));

const formatTable = (rows: Iterable<[string, number]>) =>
  [...rows]
    .map(([name, count]) => `${count.toLocaleString('en').padStart(11)}  ${name}\n`)
    .join('');

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return Math.round((user + system) / 1e6);
}

/** The results of the seeds so far. Every figure is a count, so those of two ranges can be added. */
export class Summary {
  seeds = 0;
  readonly failedSeeds: number[] = [];

  private readonly totals: Counts = new Map();
  private readonly judgements: Counts = new Map();
  private readonly workerKinds: Counts = new Map();
  private readonly faults: Counts = new Map();

  add(seed: number, result: Awaited<ReturnType<typeof simulate>>) {
    this.seeds++;
    if (result.violation) this.failedSeeds.push(seed);
    add(this.totals, result.totals);
    add(this.judgements, result.judgements, 'judged: ');
    add(
      this.workerKinds,
      [...result.workerKinds].map((kind) => [kind, 1]),
      'seeds with ',
    );
    add(this.faults, result.faults);
  }

  /** One line of JSON, which still gives the results if the run is killed later. */
  progress(lastSeed: number) {
    const { seeds, failedSeeds, totals, judgements } = this;
    const counts = Object.fromEntries([...sorted(totals), ...sorted(judgements)]);
    return JSON.stringify({ lastSeed, seeds, failedSeeds, cpuSeconds: cpuSeconds(), ...counts });
  }

  toString() {
    const { seeds, failedSeeds } = this;
    const tables = [this.totals, this.judgements, this.workerKinds, this.faults];
    return [
      ...tables.map((counts) => formatTable(sorted(counts))),
      ...(failedSeeds.length > 0 ? [`Failed seeds: ${failedSeeds.join(' ')}`] : []),
      `${failedSeeds.length} of ${seeds} seeds failed, in ${cpuSeconds()} s of CPU.`,
    ].join('\n');
  }
}
