import { join } from 'node:path';
import { diskAt, type Disk } from './spool/disk.ts';
import { readBoot, type Boot } from './spool/read-boot.ts';
import { stateFolder } from './spool/state-folder.ts';

/** All that the SDK takes from the process it runs in. A simulation brings one for each worker. */
export interface Runtime {
  fetch: typeof fetch;
  /** The wall clock, in milliseconds. It may be wrong, and may jump. */
  now(): number;
  /** Milliseconds that only go forward. Every distance is measured on these. */
  monotonic(): number;
  /** Calls back after any length of time, Infinity included. Returns the way to cancel. */
  after(milliseconds: number, callback: () => void): () => void;
  /** Calls back if the process is still there by then. It does not keep it alive. */
  later(milliseconds: number, callback: () => void): void;
  /** The clock by which one process tells the age of a report that another has kept. */
  boot(): Boot;
  /** Where undelivered reports are kept. Undefined keeps none. */
  disk(): Disk | undefined;
  random(): number;
  uuid(): string;
  timezone(): string | undefined;
  /** The work that is running in this process, including work that has timed out. */
  running: Set<{ readonly id: string | undefined }>;
}

/** Given more than this, about 24.8 days, setTimeout fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const systemRuntime: Runtime = {
  fetch: (input, init) => fetch(input, init),
  now: () => Date.now(),
  monotonic: () => performance.now(),
  after(milliseconds, callback) {
    let timer: NodeJS.Timeout;
    const arm = (left: number): void => {
      timer =
        left > LONGEST_TIMER
          ? setTimeout(arm, LONGEST_TIMER, left - LONGEST_TIMER)
          : setTimeout(callback, Math.max(0, left));
    };
    arm(milliseconds);
    return () => clearTimeout(timer);
  },
  later: (milliseconds, callback) => void setTimeout(callback, milliseconds).unref(),
  boot: readBoot,
  disk() {
    const folder = stateFolder();
    return folder === undefined ? undefined : diskAt(join(folder, 'reports'));
  },
  random: () => Math.random(),
  uuid: () => crypto.randomUUID(),
  timezone() {
    const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
    return timeZone === 'Etc/Unknown' ? undefined : timeZone;
  },
  running: new Set(),
};
