import { isDeepStrictEqual } from 'node:util';
import type { JobInput } from '../generated/graphql.ts';

const CONTESTED_FOR_MS = 60_000;

/** The versions of one job's inline definition. */
export class MockJob {
  readonly #newestFirst: JobInput[] = [];
  changedAt = new Date();

  get definition(): JobInput | undefined {
    return this.#newestFirst[0];
  }

  get version(): number {
    return this.#newestFirst.length;
  }

  /** Whether each of the last two versions restored an earlier one, and did so recently. */
  get contested(): boolean {
    const versions = this.#newestFirst;
    const restoresEarlier = (index: number): boolean =>
      versions.slice(index + 2).some((earlier) => isDeepStrictEqual(earlier, versions[index]));
    const isRecent = Date.now() - this.changedAt.getTime() <= CONTESTED_FOR_MS;
    return isRecent && restoresEarlier(0) && restoresEarlier(1);
  }

  /** A field that is left out keeps its value, and cohorts are only ever added. */
  define(input: JobInput): void {
    const cohorts = [...new Set([this.definition?.cohorts ?? [], input.cohorts ?? []].flat())];
    this.replace({ ...this.definition, ...input, ...(cohorts.length > 0 && { cohorts }) });
  }

  replace(next: JobInput): void {
    if (isDeepStrictEqual(next, this.definition)) return;
    this.#newestFirst.unshift(next);
    this.changedAt = new Date();
  }
}
