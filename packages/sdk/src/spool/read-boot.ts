import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';

/** A clock that nobody sets. Two readings can be compared if they have the same `id`. */
export interface Boot {
  id: string;
  /** In milliseconds. */
  uptime: number;
}

let ownId: string | undefined;

/** Linux names each boot, so its processes share a clock. Elsewhere each process has its own. */
export function readBoot(): Boot {
  try {
    const id = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return { id, uptime: uptime() * 1000 };
  } catch {
    return { id: (ownId ??= crypto.randomUUID()), uptime: performance.now() };
  }
}
