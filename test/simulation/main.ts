import { parseArgs } from 'node:util';
import { simulate } from './simulate.ts';
import { Summary } from './summary.ts';

const SEEDS_PER_PROGRESS_LINE = 100;
const USAGE =
  'Usage: npm run simulate -- [<count> | <first>-<last> | --seed <seed>...] [--trace] [--bail]';

function parseRange(range: string) {
  const [, first = '1', last] = /^(?:(\d{1,9})-)?(\d{1,9})$/.exec(range) ?? [];
  if (!(Number(first) <= Number(last)))
    throw new Error(`"${range}" is not a valid count, range or seed.`);
  return { first: Number(first), last: Number(last) };
}

function parseCommandLine() {
  const { values, positionals } = parseArgs({
    options: {
      seed: { type: 'string', multiple: true },
      trace: { type: 'boolean' },
      bail: { type: 'boolean' },
    },
    allowPositionals: true,
  });
  const ranges = values.seed?.map((seed) => `${seed}-${seed}`) ?? [positionals.join(' ') || '100'];
  return { ranges: ranges.map(parseRange), trace: values.trace, bail: values.bail };
}

function* seedsIn(ranges: readonly { first: number; last: number }[]) {
  for (const { first, last } of ranges) for (let seed = first; seed <= last; seed++) yield seed;
}

let options;
try {
  options = parseCommandLine();
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exit(2);
}

// Aborts and timeouts are frequent, so their stacks are captured only in a replay with --trace.
if (!options.trace) Error.stackTraceLimit = 0;

// After an interrupt, the current seed finishes and the totals are still printed.
const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

const summary = new Summary();
for (const seed of seedsIn(options.ranges)) {
  if (stop.signal.aborted) break;
  if (options.trace) console.log(`seed ${seed}`);
  const result = await simulate(seed, options.trace ? console.log : undefined);
  summary.add(seed, result);
  if (result.violation) {
    console.log(`Seed ${seed} violates ${result.violation}`);
    console.log(`  Replay it: npm run simulate -- --seed ${seed} --trace\n`);
    if (options.bail) break;
  }
  if (summary.seeds % SEEDS_PER_PROGRESS_LINE === 0) console.log(summary.progress(seed));
}

console.log(summary.toString());
process.exitCode = summary.failedSeeds.length > 0 ? 1 : 0;
