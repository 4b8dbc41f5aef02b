import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Supervisor } from '@runledger/watchdog';

/** Holds the time at which `up` died, so that the next watchdog resolves the alarm about it. */
const CRASH_FILE = 'crashed-at';

function takeCrashTime(file: string): number | undefined {
  try {
    const time = Date.parse(readFileSync(file, 'utf8'));
    rmSync(file);
    return Number.isNaN(time) ? undefined : time;
  } catch {
    return undefined;
  }
}

function saveCrashTime(file: string): void {
  try {
    writeFileSync(file, new Date().toISOString());
  } catch {
    // The alarm matters more than its resolution, so an unwritable folder must not prevent it.
  }
}

/** Connects a watchdog to the `up` that forked it. */
export function connectToSupervisor(dataDir: string): Supervisor {
  const file = join(dataDir, CRASH_FILE);
  const crashedAt = takeCrashTime(file);
  const exited = new AbortController();
  const onExit = (): void => {
    saveCrashTime(file);
    exited.abort();
  };
  if (process.connected) process.once('disconnect', onExit);
  else onExit();
  // Closing the terminal sends SIGHUP to both processes. This one must survive to raise the alarm.
  process.on('SIGHUP', () => undefined);

  return {
    exited: exited.signal,
    crashedMsAgo: crashedAt === undefined ? undefined : Math.max(0, Date.now() - crashedAt),
    // With a callback, a closed channel is not raised as an error event.
    heartbeat: () => void process.send?.('heartbeat', () => undefined),
  };
}
