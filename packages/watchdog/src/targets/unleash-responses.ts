// Import these values lazily, so that a watchdog without this target does not load zod.
import { z } from 'zod';

const CONSTRAINT = z.object({
  contextName: z.string(),
  operator: z.string(),
  values: z.array(z.string()).default([]),
  inverted: z.boolean().default(false),
});
export const SEGMENT = z.object({
  id: z.number(),
  name: z.string(),
  description: z.string().nullish(),
  constraints: z.array(CONSTRAINT),
});
const STRATEGY = z.object({ id: z.string(), segments: z.array(z.number()).default([]) });
const ENVIRONMENT = z.object({
  name: z.string(),
  enabled: z.boolean(),
  strategies: z.array(STRATEGY),
});

export const FLAG = z.object({ environments: z.array(ENVIRONMENT) });
export const SEGMENTS = z.object({ segments: z.array(SEGMENT) });

export type Constraint = z.output<typeof CONSTRAINT>;
export type Segment = z.output<typeof SEGMENT>;
export type Strategy = z.output<typeof STRATEGY>;
export type FlagEnvironment = z.output<typeof ENVIRONMENT>;
