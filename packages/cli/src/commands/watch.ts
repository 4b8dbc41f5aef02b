import { Command } from 'commander';
import { clientSettings } from '../client-settings.ts';
import { createLogger } from '../logger.ts';
import { stopSignal } from '../stop-signal.ts';

const HELP = `
Settings:
  RUNLEDGER_URL  default http://127.0.0.1:4680
  RUNLEDGER_KEY  a WATCHDOG key; for a ledger on this machine, the admin key in the data folder

Example:
  RUNLEDGER_URL=https://ledger.example.com RUNLEDGER_KEY=rl_… runledger watch`;

export const watchCommand = new Command('watch')
  .description('Run a watchdog, which decides what each missed deadline leads to.')
  .addHelpText('after', HELP)
  .action(async () => {
    const signal = stopSignal();
    const log = createLogger('watchdog');
    const { watch } = await import('@runledger/watchdog');

    await watch({ ...(await clientSettings()), signal, log });
    log.info('stopped');
  });
