import { Command } from 'commander';
import { configOption } from './watch.ts';

const HELP = `
It needs no ledger, and changes no flag. It exits with 1 if a target fails, or none is set up.

Example:
  runledger targets test flags --config runledger.yaml`;

export const targetsTestCommand = new Command('test')
  .description('Check access to each target, without changing a flag.')
  .argument('[name...]', 'the targets to test (default: all)')
  .addOption(configOption())
  .addHelpText('after', HELP)
  .action(async (names: string[], { config }: { config?: string }) => {
    const { checkTarget, loadConfig } = await import('@runledger/watchdog');
    const { targets = [] } = await loadConfig(config, process.env);

    const known = targets.map(({ name }) => name);
    if (known.length === 0) {
      throw new Error('No target is set up. Use --config with a file that has targets.');
    }
    const wanted = names.map((name) => name.normalize('NFC'));
    const unknownName = wanted.find((name) => !known.includes(name));
    if (unknownName !== undefined) {
      throw new Error(`There is no target "${unknownName}". Choose from ${known.join(', ')}.`);
    }

    const chosen = targets.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
    const failures = await Promise.all(chosen.map(checkTarget));
    const width = Math.max(...chosen.map(({ name }) => name.length));
    for (const [index, { name }] of chosen.entries()) {
      const failure = failures[index];
      console.log(`${name.padEnd(width)}  ${failure ? `failed: ${failure.message}` : 'ok'}`);
      if (failure) process.exitCode = 1;
    }
  });
