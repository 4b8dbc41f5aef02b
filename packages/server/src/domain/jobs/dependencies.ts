// The graph that the jobs' `after` lists make.
import { covers, type Scope } from '../access/access.ts';
import { parseName } from '../shared/limits.ts';
import { badInput } from '../shared/refusal.ts';

export const MAX_UPSTREAM_JOBS = 20;
/** A longer cycle is shortened in its message. */
const MAX_NAMES_IN_CYCLE = 20;

/** The jobs that each job runs after. */
export type Dependencies = ReadonlyMap<string, readonly string[]>;

export function parseAfter(names: readonly string[]): string[] {
  if (names.length > MAX_UPSTREAM_JOBS) {
    throw badInput(`after may name at most ${MAX_UPSTREAM_JOBS} jobs, not ${names.length}.`);
  }
  return [...new Set(names.map((name) => parseName('after', name)))].sort();
}

/** The shortest path by which a job comes after itself, with the job at both ends. */
export function findCycle(dependencies: Dependencies, job: string): string[] | undefined {
  const reachedFrom = new Map<string, string>();
  const queue = [job];
  for (const name of queue) {
    for (const upstream of dependencies.get(name) ?? []) {
      if (upstream === job) {
        const path = [job];
        for (let at = name; at !== job; at = reachedFrom.get(at) as string) path.push(at);
        return [...path, job].reverse();
      }
      if (reachedFrom.has(upstream)) continue;
      reachedFrom.set(upstream, name);
      queue.push(upstream);
    }
  }
  return undefined;
}

/** Leaves out the jobs that the scope does not cover, and does not say how many there are. */
export function describeCycle(path: readonly string[], scope: Scope): string {
  const isShown = (name: string, index: number): boolean =>
    covers(scope, name) && (index < MAX_NAMES_IN_CYCLE || index === path.length - 1);
  return path
    .map((name, index) => (isShown(name, index) ? `"${name}"` : '…'))
    .filter((text, index, all) => text !== '…' || all[index - 1] !== '…')
    .join(' after ');
}

/** Splits the jobs into groups, so that none of them runs after a job of its own or a later group. */
export function inDependencyOrder(dependencies: Dependencies): Set<string>[] {
  const levels: Set<string>[] = [];
  const left = new Map(dependencies);
  while (left.size > 0) {
    const free = [...left].filter(([, after]) => !after.some((name) => left.has(name)));
    // Removed jobs can form a cycle, because only current ones are checked.
    const level = new Set((free.length > 0 ? free : [...left]).map(([job]) => job));
    for (const job of level) left.delete(job);
    levels.push(level);
  }
  return levels;
}
