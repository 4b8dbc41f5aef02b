import type { Runtime } from '../runtime.ts';
import { readSettings, type Endpoint, type Settings } from './read-settings.ts';

export interface LedgerOptions extends Settings {
  /** The server's base URL. Default: RUNLEDGER_URL, else http://127.0.0.1:4680. */
  url?: string | URL | undefined;
  /** Default: RUNLEDGER_KEY. */
  key?: string | undefined;
  /** Hears of trouble that does not stop a call. Default: a line on stderr. */
  onWarning?: ((message: string) => unknown) | undefined;
  /** Default: the global fetch. */
  fetch?: typeof fetch | undefined;
}

/** What every operation needs. It holds no socket and no timer, so there is nothing to close. */
export interface Connection {
  runtime: Runtime;
  /** Its own fetch, or else its runtime. Only requests on the same one may be merged. */
  network: object;
  /** Bad settings throw here and no sooner, so that they cannot stop plain work. */
  endpoint(): Endpoint;
  warn(message: string): void;
}

const ignore = (): void => undefined;

/** The console forgives only the first write that fails. The next would end the process. */
function warnOnStderr(message: string): void {
  process.stderr.off('error', ignore).on('error', ignore);
  console.warn(`runledger: ${message}`);
}

export function connect(options: LedgerOptions, runtime: Runtime): Connection {
  const {
    url = process.env.RUNLEDGER_URL,
    key = process.env.RUNLEDGER_KEY,
    onWarning = warnOnStderr,
  } = options;
  const send = options.fetch ?? runtime.fetch;
  let endpoint: Endpoint | undefined;

  return {
    // Following no redirect keeps the key at its origin, whichever fetch is in use.
    runtime: { ...runtime, fetch: (input, init) => send(input, { ...init, redirect: 'manual' }) },
    network: options.fetch ?? runtime,
    endpoint: () => (endpoint ??= readSettings({ url, key })),
    warn(message) {
      // A logger that throws or rejects must not cost a report.
      new Promise((resolve) => resolve(onWarning(message))).catch(() => undefined);
    },
  };
}
