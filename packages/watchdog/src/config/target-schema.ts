import { formatDuration } from '@runledger/duration';
import { section, text } from '@runledger/yaml-file';
import { z } from 'zod';
import { launchDarkly } from '../targets/launchdarkly.ts';
import type { NamedTarget, Target } from '../targets/target.ts';
import { unleash } from '../targets/unleash.ts';
import { webhookTarget } from '../targets/webhook.ts';
import {
  catchOptionError,
  duration,
  invalidTypeMessage,
  isValidName,
  listOf,
  NAME_RULE,
  namedEntries,
} from './values.ts';

/** This matches the limit that the ledger enforces. */
const MAX_TARGETS = 100;

const wholeNumber = text.regex(/^\d{1,9}$/, 'must be a whole number.').transform(Number);

const common = {
  experiments: listOf(text.refine(isValidName, `takes names of ${NAME_RULE}`)),
  recheckEvery: duration.optional(),
};
const flagService = { token: text, project: text.optional(), flag: text, environment: text };

const TARGET_TYPES = [
  section({
    type: z.literal('unleash'),
    ...common,
    url: text,
    ...flagService,
    contextField: text,
    cohortsPerSegment: wholeNumber.optional(),
  }),
  section({
    type: z.literal('launchdarkly'),
    ...common,
    url: text.optional(),
    ...flagService,
    attribute: text,
    contextKind: text.optional(),
    variation: wholeNumber.optional(),
  }),
  section({ type: z.literal('webhook'), ...common, url: text, secret: text }),
] as const;

const targetOptions = z.discriminatedUnion('type', TARGET_TYPES, {
  error: invalidTypeMessage('target', TARGET_TYPES),
});

function createTarget(options: z.output<typeof targetOptions>): Target {
  switch (options.type) {
    case 'unleash':
      return unleash(options);
    case 'launchdarkly':
      return launchDarkly(options);
    case 'webhook':
      return webhookTarget(options);
  }
}

const target = targetOptions.transform(
  catchOptionError((options) => ({
    target: createTarget(options),
    experiments: options.experiments,
    recheckEvery:
      options.recheckEvery === undefined ? undefined : formatDuration(options.recheckEvery),
  })),
);

export const targetsSchema = namedEntries('target', target)
  .transform((entries): NamedTarget[] =>
    Object.entries(entries).map(([name, each]) => ({ name: name.normalize('NFC'), ...each })),
  )
  .refine(({ length }) => length <= MAX_TARGETS, `may have at most ${MAX_TARGETS} entries.`);
