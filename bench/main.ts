import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { COLUMNS, markdownTable, summarise } from './harness/measurements.ts';
import { startPostgres } from './harness/postgres.ts';
import { isInstalled } from './harness/programs.ts';
import { runRound, type RoundOptions } from './harness/round.ts';
import type { Measurement, Scenario } from './harness/scenario.ts';
import { SCENARIOS } from './scenarios.ts';

const DATABASES = ['sqlite', 'postgres'] as const;

interface Options {
  database?: RoundOptions['database'];
  rounds?: number;
  scale: number;
  profile?: string;
}

function parsePositiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

/**
 * Returns the table rows for a scenario. If a round fails its checks, the scenario reports no
 * measurements and the command exits with 1.
 */
async function runScenario(
  scenario: Scenario,
  roundOptions: RoundOptions,
  rounds: number,
): Promise<string[][]> {
  const measurements: Measurement[] = [];
  try {
    for (let round = 1; round <= rounds; round++) {
      console.error(`${scenario.name} on ${roundOptions.database}, round ${round} of ${rounds}`);
      const startedAt = performance.now();
      measurements.push(...(await runRound(scenario, roundOptions)));
      console.error(`  took ${Math.round((performance.now() - startedAt) / 1000)} s`);
    }
    return summarise(measurements);
  } catch (error) {
    console.error(`  failed: ${(error as Error).message}`);
    process.exitCode = 1;
    return [['', '', '', '', 'FAILED']];
  }
}

async function bench(names: string[], options: Options): Promise<void> {
  const missing = ['wrk', 'pgbench'].find((name) => !isInstalled(name));
  if (missing) program.error(`${missing} is not installed. On Debian: apt install wrk postgresql`);

  const { scale, profile } = options;
  const interrupted = new AbortController();
  const { signal } = interrupted;
  process.on('SIGINT', () => interrupted.abort('Interrupted.'));
  const chosen = SCENARIOS.filter(({ name, optIn }) =>
    names.length > 0 ? names.includes(name) : !optIn,
  );

  const postgres = await startPostgres().catch((error: unknown) =>
    program.error((error as Error).message),
  );
  const rows: string[][] = [];
  for (const scenario of chosen) {
    for (const database of options.database ? [options.database] : DATABASES) {
      if (signal.aborted) break;
      if (scenario.databases?.includes(database) === false) continue;
      const profileFolder = profile && resolve(profile, `${scenario.name}-${database}`);
      const roundOptions = { database, postgres, scale, profileFolder, signal };
      const measured = await runScenario(
        scenario,
        roundOptions,
        options.rounds ?? scenario.rounds ?? 3,
      );
      for (const [figure, value] of measured) console.error(`  ${figure}: ${value}`);
      rows.push(...measured.map((row) => [scenario.name, database, ...row]));
    }
  }
  await postgres.stop();

  console.log(`\n${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  if (scale !== 1) console.log(`Run at scale ${scale}. The targets are set for scale 1.`);
  console.log(`\n${markdownTable(['Scenario', 'Database', ...COLUMNS], rows)}`);
}

await program
  .name('npm run bench --')
  .description('Measure the built server, watchdog and SDK on loopback, against their targets.')
  .addArgument(new Argument('[scenarios...]').choices(SCENARIOS.map(({ name }) => name)))
  .addOption(new Option('--database <name>', 'run on this database only').choices(DATABASES))
  .option(
    '--rounds <count>',
    'rounds per scenario (default: 3, or 1 if its results are stable)',
    (text) => Math.ceil(parsePositiveNumber(text)),
  )
  .option('--scale <factor>', 'multiplies the amount of work', parsePositiveNumber, 1)
  .option('--profile <folder>', "write the server's CPU profiles there")
  .action(bench)
  .parseAsync();
