import { existsSync, readdirSync, readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

/** Returns the fields of /proc/<pid>/stat after the command, or none if the process has exited. */
function readStat(pid: string): number[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .map(Number);
  } catch {
    return [];
  }
}

/**
 * Returns the CPU seconds of a process and its children, including those that have exited. The
 * result is NaN on a system without /proc.
 */
export function readCpuSecondsWithChildren(parent: number): number {
  if (!existsSync('/proc/self/stat')) return NaN;
  let ticks = 0;
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const stat = readStat(pid);
    if (Number(pid) !== parent && stat[1] !== parent) continue;
    // User and system time, of the process and then of the children that it has waited for.
    for (const field of stat.slice(11, 15)) ticks += field;
  }
  return ticks / TICKS_PER_SECOND;
}
