import { EventEmitter } from 'node:events';
import type { RunningServer } from '@runledger/server';
import { Command } from 'commander';
import { onReloadSignal } from '../supervision/reload.ts';
import { SERVER_SETTINGS_HELP, withServer } from './serve.ts';
import { CHANNEL_SETTINGS_HELP, configOption } from './watch.ts';

/** Makes the text bold and cyan on a colour terminal, so that it stands out from the log. */
const highlight = (text: string): string =>
  process.stderr.isTTY && process.stderr.hasColors() ? `\x1b[1;36m${text}\x1b[0m` : text;

/**
 * Prints to standard error and not through the logger, because the sign-in link must never be
 * logged.
 */
async function printBanner(server: RunningServer, channels: string[]): Promise<void> {
  const { url, adminKeyFile } = server;
  const link = await server.adminSignInLink();
  const key = adminKeyFile && `export RUNLEDGER_KEY="$(cat '${adminKeyFile}')"`;
  console.error(`
${highlight('Runledger is up.')}
  Dashboard         ${highlight(link ?? url)}${link ? '  (signs you in once)' : ''}
  API and GraphiQL  ${url}/graphql
  Admin key         ${key ?? 'the one that you set'}
  Channels          ${channels.join(', ') || 'none, so nobody is alerted. Set RUNLEDGER_WEBHOOK_URL, or use --config'}
`);
}

export const upCommand = new Command('up')
  .description('Run the server and a watchdog, as two processes.')
  .addOption(configOption())
  .addHelpText(
    'after',
    `${SERVER_SETTINGS_HELP}${CHANNEL_SETTINGS_HELP}\n\nExample:\n  runledger up`,
  )
  .action(async ({ config }: { config?: string }) => {
    const reloads = new EventEmitter();
    if (config?.trim()) onReloadSignal(() => reloads.emit('reload'));

    // Loads the watchdog's config first, so that an error in it stops start-up instead of leaving
    // the ledger running with no watchdog.
    const { loadConfig } = await import('@runledger/watchdog');
    const { channels = [] } = await loadConfig(config, process.env);
    const { superviseWatchdog } = await import('../supervision/supervise-watchdog.ts');

    await withServer(async (server, signal) => {
      await printBanner(
        server,
        channels.map(({ name }) => name),
      );
      await superviseWatchdog(server, config, signal, reloads);
    });
  });
