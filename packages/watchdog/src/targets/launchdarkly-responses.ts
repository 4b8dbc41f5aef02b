// Import these values lazily, so that a watchdog without this target does not load zod.
import { z } from 'zod';

const contextKind = z.string().default('user');
const CLAUSE = z.object({
  contextKind,
  attribute: z.string(),
  op: z.string(),
  values: z.array(z.unknown()),
  negate: z.boolean().default(false),
});
const RULE = z.object({
  description: z.string().nullish(),
  ref: z.string().nullish(),
  variation: z.number().nullish(),
  clauses: z.array(CLAUSE),
});
const INDIVIDUAL_TARGETS = z
  .array(z.object({ contextKind, values: z.array(z.string()), variation: z.number() }))
  .default([]);
const CONFIG = z.object({
  version: z.number(),
  offVariation: z.number().nullish(),
  rules: z.array(RULE).default([]),
  targets: INDIVIDUAL_TARGETS,
  contextTargets: INDIVIDUAL_TARGETS,
});
export const FLAG = z.object({
  variations: z.array(z.unknown()),
  environments: z.record(z.string(), CONFIG),
});

export type Clause = z.output<typeof CLAUSE>;
export type Rule = z.output<typeof RULE>;
export type FlagConfig = z.output<typeof CONFIG>;
