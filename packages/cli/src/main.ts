import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { serveCommand } from './commands/serve.ts';
import { upCommand } from './commands/up.ts';
import { watchCommand } from './commands/watch.ts';

const program = new Command('runledger')
  .description('Knows which scheduled runs ought to exist, and acts on the cohorts that miss one.')
  .version(manifest.version)
  .showHelpAfterError('See --help.');

// Each command imports what it runs only once it is chosen, so that the others start quickly.
for (const command of [upCommand, serveCommand, watchCommand]) {
  program.addCommand(command.copyInheritedSettings(program));
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(`runledger: ${error instanceof Error ? error.message : String(error)}`);
  process.exit(1);
}
