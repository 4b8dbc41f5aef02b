// The rolled-back cohorts are listed in segments that this target owns, and every strategy of the
// flag gets those segments. No strategy is disabled, because Unleash switches the environment off
// with the last one.
//
// Unleash has no conditional update. So a segment is replaced rather than edited, and the old one is
// deleted. A delayed request that would attach the old one then fails.
//
// A new contextField may be a mistake, so a cohort also stays excluded by the earlier field until it
// is resumed.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { OptionError } from '../channels/option-error.ts';
import { type Target, type TargetContext, TargetError } from './target.ts';
import { UnleashApi } from './unleash-api.ts';
import type { Constraint, FlagEnvironment, Segment } from './unleash-responses.ts';

/** Unleash's default limits. */
const VALUES_PER_CONSTRAINT = 250;
const VALUES_PER_SEGMENT = 1000;
const MAX_VALUE_LENGTH = 100;

export interface UnleashOptions {
  /** Such as `https://unleash.example.com`, with or without `/api`. */
  readonly url: string;
  /** A token for the admin API. */
  readonly token: string;
  /** Default: `default`. */
  readonly project?: string;
  readonly flag: string;
  readonly environment: string;
  /** The context field in which services pass the cohort's name. */
  readonly contextField: string;
  /** Set it to the server's UNLEASH_SEGMENT_VALUES_LIMIT, if that was changed. Default: 1000. */
  readonly cohortsPerSegment?: number;
}

const chunk = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );

/** A cohort, and a context field by which it is excluded. */
interface Exclusion {
  readonly field: string;
  readonly cohort: string;
}

const isExclusion = ({ operator, inverted }: Constraint): boolean =>
  operator === 'NOT_IN' && !inverted;

const exclusionsIn = (segments: readonly Segment[]): Exclusion[] =>
  segments
    .flatMap(({ constraints }) => constraints.filter(isExclusion))
    .flatMap(({ contextName, values }) => values.map((cohort) => ({ field: contextName, cohort })));

const constraintsFor = (exclusions: readonly Exclusion[]): Constraint[] =>
  [...new Set(exclusions.map(({ field }) => field))].flatMap((contextName) => {
    const cohorts = exclusions.flatMap(({ field, cohort }) =>
      field === contextName ? cohort : [],
    );
    return chunk([...new Set(cohorts)], VALUES_PER_CONSTRAINT).map((values) => ({
      contextName,
      operator: 'NOT_IN',
      values,
      inverted: false,
    }));
  });

/** Excludes the rolled-back cohorts from every strategy of one Unleash flag in one environment. */
export function unleash(options: UnleashOptions): Target {
  const { project = 'default', flag, environment, contextField } = options;
  const { cohortsPerSegment = VALUES_PER_SEGMENT } = options;
  if (!Number.isInteger(cohortsPerSegment) || cohortsPerSegment < 1) {
    throw new OptionError('cohortsPerSegment', 'must be a whole number, at least 1.');
  }
  const api = new UnleashApi({ ...options, project });

  const excludedBy = (segments: readonly Segment[]): string[] =>
    exclusionsIn(segments).flatMap(({ field, cohort }) => (field === contextField ? cohort : []));

  function wantedExclusions(cohorts: readonly string[], owned: readonly Segment[]): Exclusion[] {
    const wanted = new Set(cohorts);
    const earlier = exclusionsIn(owned)
      .filter(({ field, cohort }) => field !== contextField && wanted.has(cohort))
      .map((each) => [JSON.stringify(each), each] as const);
    return [
      ...cohorts.map((cohort) => ({ field: contextField, cohort })),
      ...new Map(earlier).values(),
    ];
  }

  /** Unleash accepts a constraint on a field that it does not have, which would exclude nobody. */
  async function readCheckedEnvironment(context: TargetContext): Promise<FlagEnvironment> {
    const found = await api.readEnvironment(context);
    if (await api.hasContextField(context, contextField)) return found;
    throw new TargetError(
      `Unleash has no context field "${contextField}". Check contextField, or create the field.`,
    );
  }

  /** Either mark is enough, so that a segment is still found after someone has edited the other. */
  const marksOf = ({ name }: TargetContext): { prefix: string; description: string } => ({
    prefix: `runledger/${name}/${environment}/${flag}/`,
    description: `Rolled-back cohorts of ${flag} in ${environment}. The Runledger target ${name} manages this segment, and undoes edits.`,
  });

  async function ownedSegments(context: TargetContext): Promise<Segment[]> {
    const { prefix, description } = marksOf(context);
    return (await api.listSegments(context)).filter(
      (each) => each.name.startsWith(prefix) || each.description === description,
    );
  }

  return {
    description: `Unleash flag ${project}/${flag} in ${environment}`,

    async read(context) {
      const { enabled, strategies } = await readCheckedEnvironment(context);
      const owned = await ownedSegments(context);
      const attached = strategies.map(({ segments }) =>
        owned.filter(({ id }) => segments.includes(id)),
      );
      const exclusions = attached.map((segments) => new Set(excludedBy(segments)));
      const servesEveryone = enabled && strategies.length === 0;
      const isMisplaced = (segment: Segment): boolean =>
        attached.some((list) => list.includes(segment) !== segment.constraints.length > 0);
      const listed = new Set(excludedBy(owned));
      return {
        off: servesEveryone
          ? []
          : [...listed].filter((cohort) => exclusions.every((each) => each.has(cohort))),
        needsRepair:
          owned.some((each) => isMisplaced(each) || !each.constraints.every(isExclusion)) ||
          exclusionsIn(owned).some(({ cohort }) => !listed.has(cohort)),
      };
    },

    async apply({ cohorts, version }, context) {
      const { prefix, description } = marksOf(context);
      const owned = await ownedSegments(context);
      const listable = cohorts.filter(({ length }) => length <= MAX_VALUE_LENGTH);
      const wanted: number[] = [];
      const groups = chunk(wantedExclusions(listable, owned), cohortsPerSegment);
      for (const [index, group] of groups.entries()) {
        const constraints = constraintsFor(group);
        const name = `${prefix}${version}-${index + 1}`;
        const segment =
          owned.find((each) => isDeepStrictEqual(each.constraints, constraints)) ??
          (await api.createSegment(context, { name, description, constraints }));
        wanted.push(segment.id);
      }

      const { enabled, strategies } = await api.readEnvironment(context);
      const stale = owned.filter(({ id }) => !wanted.includes(id));
      const failures: unknown[] = [];
      const keepGoing = (error: unknown): void => {
        // A strategy that Unleash refuses must not keep the others serving the cohort.
        if (error instanceof TargetError && error.retryAfter !== undefined) throw error;
        failures.push(error);
      };
      for (const strategy of strategies) {
        const others = strategy.segments.filter((id) => !owned.some((each) => each.id === id));
        await api.setSegments(context, strategy, [...others, ...wanted]).catch(keepGoing);
      }
      // After a failure a stale segment may still be in use, and some of its cohorts must stay off.
      const inUse = failures.length > 0 ? strategies.flatMap(({ segments }) => segments) : [];
      for (const segment of stale.filter(({ id }) => !inUse.includes(id))) {
        await api.deleteSegment(context, segment).catch(keepGoing);
      }
      if (failures.length > 0) throw failures[0];

      if (listable.length < cohorts.length) {
        throw new TargetError(
          `Unleash cannot exclude a cohort whose name has over ${MAX_VALUE_LENGTH} characters. The others are off.`,
        );
      }
      if (enabled && strategies.length === 0 && cohorts.length > 0) {
        throw new TargetError(
          'The flag is on and has no strategy, so it serves everyone. Add one.',
        );
      }
    },

    async check(context) {
      await readCheckedEnvironment(context);
      const probe = { name: `runledger-test-${randomUUID()}`, constraints: [] };
      await api.deleteSegment(context, await api.createSegment(context, probe));
    },
  };
}
