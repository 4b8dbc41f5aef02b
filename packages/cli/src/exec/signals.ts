import { closeSync, openSync } from 'node:fs';

const STOPPING: NodeJS.Signals[] = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'];
const FROM_KEYBOARD: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const FORWARDED: NodeJS.Signals[] = [...STOPPING, 'SIGUSR1', 'SIGUSR2'];

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/**
 * Catches this process's signals, so that it lives to report, and passes each on once.
 *
 * A child gets a process group of its own, so a signal to ours reaches it only through here. At a
 * terminal it must stay in ours to prompt and be suspended, and hears the keyboard by itself.
 */
export class Signals {
  readonly ownGroup = process.platform !== 'win32' && !hasTerminal();
  /** Whoever runs a child sets this for as long as it lives. */
  recipient: ((signal: NodeJS.Signals) => void) | undefined;

  readonly #interruption = new AbortController();
  /** Aborts at the first signal that asks for a stop, with its name as the reason. */
  readonly interrupted = this.#interruption.signal;

  constructor() {
    for (const signal of FORWARDED) {
      process.on(signal, () => {
        if (this.ownGroup || !FROM_KEYBOARD.includes(signal)) this.recipient?.(signal);
        if (STOPPING.includes(signal)) this.#interruption.abort(signal);
      });
    }
  }
}
