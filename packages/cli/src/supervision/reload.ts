import { isatty } from 'node:tty';
import type { Config, Log } from '@runledger/watchdog';

/** What `up` sends its watchdog. Unlike a signal, it waits for a child that is still starting. */
export const RELOAD_MESSAGE = 'reload';

const STANDARD_STREAMS = [0, 1, 2];

/**
 * Calls the listener on SIGHUP. Closing the process's terminal sends that signal too, and then it
 * still ends the process.
 */
export function onReloadSignal(listener: () => void): void {
  const terminals = STANDARD_STREAMS.filter(isatty);
  process.on('SIGHUP', function handle() {
    if (terminals.every(isatty)) {
      listener();
      return;
    }
    process.off('SIGHUP', handle);
    process.kill(process.pid, 'SIGHUP');
  });
}

export interface ConfigReloader {
  /** Reads the file again. If it is invalid, this logs why, and the old config stays. */
  readonly reload: () => void;
  readonly takeNewConfig: () => Config | undefined;
}

export function createConfigReloader(load: () => Promise<Config>, log: Log): ConfigReloader {
  let loaded: Config | undefined;
  // Loads run in order, so that the last one wins.
  let loading = Promise.resolve();
  return {
    reload() {
      loading = loading.then(load).then(
        (config) => void (loaded = config),
        (error: unknown) =>
          log.error(
            { cause: (error as Error).message },
            'config not reloaded, keeping the old one',
          ),
      );
    },
    takeNewConfig() {
      const config = loaded;
      loaded = undefined;
      return config;
    },
  };
}
