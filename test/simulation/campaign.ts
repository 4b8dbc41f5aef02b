import { parseArgs } from 'node:util';
import { emptyLedgers } from './empty-ledgers.ts';
import { simulate } from './simulate.ts';

const USAGE = 'Usage: npm run simulate -- [<count> | <first>-<last> | --seed <seed>] [--trace]';

function readSeeds() {
  const { values, positionals } = parseArgs({
    options: { seed: { type: 'string' }, trace: { type: 'boolean' } },
    allowPositionals: true,
  });
  const range = values.seed ? `${values.seed}-${values.seed}` : positionals.join(' ') || '100';
  const [, first = '1', last] = /^(?:(\d{1,9})-)?(\d{1,9})$/.exec(range) ?? [];
  if (!(Number(first) <= Number(last))) throw new Error(`"${range}" names no seeds.`);
  return { first: Number(first), last: Number(last), trace: values.trace };
}

function add(sums: Map<string, number>, counts: Iterable<[string, number]>) {
  for (const [name, count] of counts) sums.set(name, (sums.get(name) ?? 0) + count);
}

function printTable(rows: Iterable<[string, number]>) {
  for (const [name, count] of rows)
    console.log(`${count.toLocaleString('en').padStart(11)}  ${name}`);
  console.log();
}

let seeds;
try {
  seeds = readSeeds();
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exit(2);
}

// Aborts and time-outs are everyday events here, and a replay with --trace has their stacks.
if (!seeds.trace) Error.stackTraceLimit = 0;

// An interrupted campaign still says what it did.
const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

const nextLedger = await emptyLedgers();
const [totals, faults] = [new Map<string, number>(), new Map<string, number>()];
let [seed, failures] = [seeds.first, 0];

for (; seed <= seeds.last && !stop.signal.aborted; seed++) {
  if (seeds.trace) console.log(`seed ${seed}`);
  const result = await simulate(seed, nextLedger(), seeds.trace ? console.log : undefined);
  add(totals, [['seeds', 1], ...Object.entries(result.totals)]);
  add(faults, result.faults);
  if (result.violation) {
    failures++;
    console.log(`Seed ${seed} breaks ${result.violation}`);
    console.log(`  Replay it: npm run simulate -- --seed ${seed} --trace\n`);
  }
  if (seed % 500 === 0) console.error(`Seed ${seed}: ${totals.get('runs')} runs so far`);
}

printTable(totals);
printTable([...faults].sort(([a], [b]) => a.localeCompare(b)));
const { user, system } = process.cpuUsage();
console.log(
  `Seeds ${seeds.first}-${seed - 1}: ${failures} failed, in ${Math.round((user + system) / 1e6)} s of CPU.`,
);
process.exitCode = failures > 0 ? 1 : 0;
