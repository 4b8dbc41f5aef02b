// The rolled-back cohorts are listed in one targeting rule that this target owns, at the top of the
// flag's rules. It is changed with a JSON patch rather than a semantic patch, because only that can
// require the flag to be as it was read.
//
// A new attribute or contextKind may be a mistake, so a cohort also stays in a rule with the earlier
// ones until it is resumed.
import { isDeepStrictEqual } from 'node:util';
import { OptionError } from '../channels/option-error.ts';
import { apiPath, JsonApi } from './json-api.ts';
import type { Clause, FlagConfig, Rule } from './launchdarkly-responses.ts';
import { type Target, type TargetContext, TargetError } from './target.ts';

const DEFAULT_URL = 'https://app.launchdarkly.com';
const API_VERSION = '20240415';

export interface LaunchDarklyOptions {
  /** Default: https://app.launchdarkly.com. */
  readonly url?: string;
  /** An API access token. */
  readonly token: string;
  /** Default: `default`. */
  readonly project?: string;
  readonly flag: string;
  readonly environment: string;
  /** The context attribute in which services pass the cohort's name. */
  readonly attribute: string;
  /** Default: `user`. */
  readonly contextKind?: string;
  /** The index of the variation that rolled-back cohorts get. Default: the off variation. */
  readonly variation?: number;
}

/** A flag's settings in one environment, and the variation that rolled-back cohorts get. */
type Config = FlagConfig & { readonly variation: number };

const isOwned = (rule: Rule, marks: Pick<Rule, 'ref' | 'description'>): boolean =>
  rule.ref === marks.ref || rule.description === marks.description;

/** Either mark is enough, so that the rule is still found after someone has renamed it. */
const marksOf = ({ name }: TargetContext): { ref: string; description: string } => ({
  ref: `runledger-${name}`,
  description: `Rolled back by Runledger (${name})`,
});

/** Whether neither the rule nor one before it serves another variation. */
const isReached = ({ rules, variation }: Config, index: number): boolean =>
  rules.slice(0, index + 1).every((rule) => rule.variation === variation);

/** Serves the off variation of one LaunchDarkly flag to the rolled-back cohorts. */
export function launchDarkly(options: LaunchDarklyOptions): Target {
  const { url = DEFAULT_URL, token, project = 'default', flag, environment } = options;
  const { attribute, contextKind = 'user' } = options;
  if (!Number.isInteger(options.variation ?? 0) || (options.variation ?? 0) < 0) {
    throw new OptionError('variation', 'must be the index of a variation, counting from 0.');
  }
  const api = new JsonApi({
    ...{ service: 'LaunchDarkly', url, token, basePath: '/api/v2' },
    headers: { 'ld-api-version': API_VERSION },
    hints: {
      401: 'Check token. It must be an API access token, not an SDK key.',
      403: "The token must be allowed to update the flag's rules.",
      404: 'Check project, flag and environment.',
      405: 'The environment requires approvals. Allow the token to bypass them.',
    },
    rateLimitDelay: (headers) => Number(headers.get('x-ratelimit-reset')) - Date.now(),
  });
  const flagPath = apiPath`/flags/${project}/${flag}`;
  const pointer = `/environments/${environment.replaceAll('~', '~0').replaceAll('/', '~1')}`;

  async function readConfig(context: TargetContext): Promise<Config> {
    const { FLAG } = await import('./launchdarkly-responses.ts');
    const request = { method: 'GET', path: flagPath + apiPath`?env=${environment}` };
    const { variations, environments } = await api.read(context, request, FLAG);
    const config = new Map(Object.entries(environments)).get(environment);
    if (!config) throw new TargetError(`The flag has no environment "${environment}".`);
    const variation = options.variation ?? config.offVariation;
    if (variation == null) throw new TargetError('The flag has no off variation. Set variation.');
    if (variation >= variations.length) {
      throw new TargetError(`The flag has no variation ${variation}. They count from 0.`);
    }
    return { ...config, variation };
  }

  /** LaunchDarkly refuses the whole patch if the flag has changed since `config` was read. */
  async function patch(
    context: TargetContext,
    config: Config,
    { comment, operations, query = '' }: { comment: string; operations: object[]; query?: string },
  ): Promise<void> {
    const unchanged = { op: 'test', path: `${pointer}/version`, value: config.version };
    const body = { comment, patch: [unchanged, ...operations] };
    await api.send(context, { method: 'PATCH', path: flagPath + query, body });
  }

  /** The cohorts that the rule switches off, if it is as this target writes it. */
  function cohortsOf(config: Config, index: number): string[] {
    const [clause, ...others] = config.rules[index]?.clauses ?? [];
    const isEffective =
      isReached(config, index) &&
      others.length === 0 &&
      clause?.contextKind === contextKind &&
      clause.attribute === attribute &&
      clause.op === 'in' &&
      !clause.negate;
    return isEffective ? clause.values.map(String) : [];
  }

  /** The clauses of its rules that name cohorts by another attribute or kind of context. */
  const earlierClauses = ({ rules }: Config, context: TargetContext): Clause[] =>
    rules
      .filter((rule) => isOwned(rule, marksOf(context)) && rule.clauses.length === 1)
      .flatMap(({ clauses }) => clauses)
      .filter(({ op, negate }) => op === 'in' && !negate)
      .filter((each) => each.attribute !== attribute || each.contextKind !== contextKind);

  function wantedClauses(cohorts: readonly string[], earlier: readonly Clause[]): Clause[] {
    const wanted = new Set<unknown>(cohorts);
    return [
      { contextKind, attribute, op: 'in', values: [...cohorts], negate: false },
      ...earlier.map((each) => ({ ...each, values: each.values.filter((v) => wanted.has(v)) })),
    ].filter(({ values }) => values.length > 0);
  }

  /** Whether its rules are these clauses, in effect, and nothing else. */
  function hasRules(config: Config, context: TargetContext, clauses: readonly Clause[]): boolean {
    const owned = ownedIndexes(config, context);
    return (
      isDeepStrictEqual(
        owned.map((index) => config.rules[index]?.clauses),
        clauses.map((clause) => [clause]),
      ) && owned.every((index) => isReached(config, index))
    );
  }

  /** Individual targets come before every rule. They name cohorts only if the attribute is `key`. */
  const targetedKeys = ({ targets, contextTargets, variation }: Config): Set<string> =>
    new Set(
      [...targets, ...contextTargets]
        .filter(() => attribute === 'key')
        .filter((each) => each.contextKind === contextKind && each.variation !== variation)
        .flatMap(({ values }) => values),
    );

  const ownedIndexes = ({ rules }: Config, context: TargetContext): number[] =>
    rules.flatMap((rule, index) => (isOwned(rule, marksOf(context)) ? index : []));

  return {
    description: `LaunchDarkly flag ${project}/${flag} in ${environment}`,

    async read(context) {
      const config = await readConfig(context);
      const lists = ownedIndexes(config, context).map((index) => cohortsOf(config, index));
      const [listed, targeted] = [lists.flat(), targetedKeys(config)];
      const off = listed.filter((cohort) => !targeted.has(cohort));
      const clauses = wantedClauses(listed, earlierClauses(config, context));
      return {
        off,
        needsRepair: off.length < listed.length || !hasRules(config, context, clauses),
      };
    },

    async apply({ cohorts }, context) {
      const config = await readConfig(context);
      const owned = ownedIndexes(config, context);
      const clauses = wantedClauses(cohorts, earlierClauses(config, context));
      const { ref, description } = marksOf(context);
      const rules = clauses.map((clause, index) => ({
        ref: index === 0 ? ref : `${ref}/${index}`,
        ...{ description, variation: config.variation, clauses: [clause], trackEvents: false },
      }));

      if (!hasRules(config, context, clauses)) {
        await patch(context, config, {
          comment: `Runledger: rolled-back cohorts: ${cohorts.length}.`,
          operations: [
            ...owned
              .reverse()
              .map((index) => ({ op: 'remove', path: `${pointer}/rules/${index}` })),
            ...rules.map((value, index) => ({
              op: 'add',
              path: `${pointer}/rules/${index}`,
              value,
            })),
          ],
        });
      }
      const targeted = targetedKeys(config);
      const overridden = cohorts.find((cohort) => targeted.has(cohort));
      if (overridden !== undefined) {
        throw new TargetError(
          `The flag targets ${overridden} individually, which overrides any rule. Remove that target.`,
        );
      }
    },

    async check(context) {
      const comment = 'Runledger: a test of access, which changes nothing.';
      const dryRun = { comment, operations: [], query: '?dryRun=true' };
      await patch(context, await readConfig(context), dryRun);
    },
  };
}
