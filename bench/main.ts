import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { COLUMNS, markdownTable, summarise } from './harness/figures.ts';
import { startPostgres } from './harness/postgres.ts';
import { isInstalled } from './harness/programs.ts';
import type { Figure, Scenario } from './harness/scenario.ts';
import { playRound, type Setting } from './harness/stage.ts';
import { SCENARIOS } from './scenarios.ts';

const DATABASES = ['sqlite', 'postgres'] as const;

interface Options {
  database?: Setting['database'];
  rounds?: number;
  scale: number;
  profile?: string;
}

function positive(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

/** A round that fails its own checks gives no figure, and fails the command. */
async function rowsOf(scenario: Scenario, setting: Setting, rounds: number): Promise<string[][]> {
  const figures: Figure[] = [];
  try {
    for (let round = 1; round <= rounds; round++) {
      console.error(`${scenario.name} on ${setting.database}, round ${round} of ${rounds}`);
      figures.push(...(await playRound(scenario, setting)));
    }
    return summarise(figures);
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
  const chosen = SCENARIOS.filter(({ name, onRequest }) =>
    names.length > 0 ? names.includes(name) : !onRequest,
  );

  const postgres = await startPostgres().catch((error: unknown) =>
    program.error((error as Error).message),
  );
  const rows: string[][] = [];
  for (const scenario of chosen) {
    for (const database of options.database ? [options.database] : DATABASES) {
      if (signal.aborted) break;
      const profileTo = profile && resolve(profile, `${scenario.name}-${database}`);
      const setting = { database, postgres, scale, profileTo, signal };
      const measured = await rowsOf(scenario, setting, options.rounds ?? scenario.rounds ?? 3);
      rows.push(...measured.map((row) => [scenario.name, database, ...row]));
    }
  }
  await postgres.stop();

  console.log(`\n${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
  if (scale !== 1) console.log(`At ${scale} of the size for which the targets are set.`);
  console.log(`\n${markdownTable(['Scenario', 'Database', ...COLUMNS], rows)}`);
}

await program
  .name('npm run bench --')
  .description('Measure the built server, watchdog and SDK on loopback, against their targets.')
  .addArgument(new Argument('[scenarios...]').choices(SCENARIOS.map(({ name }) => name)))
  .addOption(new Option('--database <name>', 'only this one').choices(DATABASES))
  .option('--rounds <count>', 'for each scenario (default: 3, or 1 if it is steady)', (text) =>
    Math.ceil(positive(text)),
  )
  .option('--scale <factor>', 'multiplies the amount of work', positive, 1)
  .option('--profile <folder>', "write the server's CPU profiles there")
  .action(bench)
  .parseAsync();
