import { type Caller, covers, parseJobInScope } from '../../domain/access/access.ts';
import type { Definition } from '../../domain/jobs/definition.ts';
import { type Dependencies, describeCycle, findCycle } from '../../domain/jobs/dependencies.ts';
import type { JobVersion } from '../../domain/jobs/job.ts';
import { didYouMean } from '../../domain/shared/did-you-mean.ts';
import { MAX_PAGE_SIZE } from '../../domain/shared/limits.ts';
import { badInput } from '../../domain/shared/refusal.ts';
import { currentDependencies } from '../../store/queries/jobs/dependencies.ts';
import { listNames } from '../../store/queries/jobs/list-jobs.ts';
import { jobs } from '../../store/tables/index.ts';
import type { Reader } from '../../store/unit-of-work/reader.ts';
import type { NewVersions } from './check-control.ts';

/** A search for a similar name delays other writes, and one batch may hold many unknown names. */
const MAX_SEARCHES = 10;

/** A key could otherwise learn how a job that it does not cover is doing, from the rule UPSTREAM. */
export function requireCoveredUpstream(caller: Caller, { after = [] }: Partial<Definition>): void {
  for (const name of after) parseJobInScope(caller, name, 'after');
}

/** A key neither sees nor changes the names in `after` that it does not cover. */
export function keepingHiddenUpstream(
  caller: Caller,
  before: Definition | undefined,
  changes: Partial<Definition>,
): Partial<Definition> {
  const hidden = before?.after.filter((name) => !covers(caller.jobs, name)) ?? [];
  return changes.after ? { ...changes, after: [...changes.after, ...hidden].sort() } : changes;
}

/** Checks the names that a request adds to `after`, as the whole request leaves the jobs. */
export class DependencyCheck {
  private dependencies: Promise<Dependencies> | undefined;
  private searches = 0;

  constructor(
    private readonly db: Reader,
    private readonly caller: Caller,
    private readonly newVersions: NewVersions,
  ) {}

  /** Workers start in any order, so an inline definition may name a job that is still to come. */
  async check(
    { active, jobVersion }: { active: JobVersion | undefined; jobVersion: JobVersion },
    inline: boolean,
  ): Promise<void> {
    const { job, after } = jobVersion;
    const scope = this.caller.jobs;
    const added = after.filter((name) => !active?.after.includes(name));
    if (added.length === 0) return;

    const cycle = findCycle(await (this.dependencies ??= this.loadDependencies()), job);
    if (cycle) throw badInput(`after would make a cycle: ${describeCycle(cycle, scope)}.`);
    for (const name of inline ? [] : added) {
      if (covers(scope, name)) await this.requireDefined(name);
    }
  }

  private async loadDependencies(): Promise<Dependencies> {
    const dependencies = new Map(await currentDependencies(this.db));
    for (const [job, version] of this.newVersions) dependencies.set(job, version?.after ?? []);
    return dependencies;
  }

  private async requireDefined(name: string): Promise<void> {
    const inRequest = this.newVersions.get(name);
    const stored = inRequest === undefined ? await this.db.get(jobs, { name }) : undefined;
    if (inRequest || stored?.removedAt === null) return;
    if (inRequest === null || stored) throw badInput(`after names "${name}", which is removed.`);
    const hint = this.searches++ < MAX_SEARCHES ? didYouMean(name, await this.knownNames()) : '';
    throw badInput(`after names "${name}", but there is no such job.${hint}`);
  }

  private async knownNames(): Promise<string[]> {
    const stored = await listNames(this.db, 'name', this.caller.jobs, 10 * MAX_PAGE_SIZE);
    return [...this.newVersions.keys(), ...stored];
  }
}
