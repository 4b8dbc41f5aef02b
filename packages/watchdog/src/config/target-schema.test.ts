import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from './load-config.ts';

const folder = mkdtempSync(join(tmpdir(), 'runledger-targets-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function load(text: string, env = {}) {
  const file = join(folder, 'runledger.yaml');
  writeFileSync(file, text);
  return (await loadConfig(file, env)).targets?.map(({ target, ...rest }) => ({
    ...rest,
    description: target.description,
  }));
}

const UNLEASH = {
  type: 'unleash',
  experiments: 'loot',
  url: 'https://example.com/s3cret',
  token: 's3cret',
  flag: 'loot',
  environment: 'production',
  contextField: 'cohort',
};
const withOne = (options: object) => `targets:\n  flags: ${JSON.stringify(options)}\n`;

test("the docs' example gives one target of each type", async () => {
  const page = readFileSync(new URL('../../../../docs/targets.md', import.meta.url), 'utf8');
  const env = { UNLEASH_TOKEN: '*:*.abc', LAUNCHDARKLY_TOKEN: 'api-abc', EDGE_SECRET: 'abc' };
  expect(await load(/```yaml\n([^]*?)```/.exec(page)![1]!, env)).toEqual([
    {
      name: 'flags',
      experiments: ['loot'],
      description: 'Unleash flag default/loot-tables in production',
    },
    {
      name: 'checkout',
      experiments: ['pricing'],
      description: 'LaunchDarkly flag default/new-pricing in production',
    },
    { name: 'edge', experiments: ['loot', 'pricing'], description: 'Webhook' },
  ]);
});

test('experiments may be separated by commas, and an empty section has no targets', async () => {
  expect(
    await load(withOne({ ...UNLEASH, experiments: 'a, b', recheckEvery: '90s' })),
  ).toMatchObject([{ experiments: ['a', 'b'], recheckEvery: '1m30s' }]);
  expect(await load('targets:\n')).toBeUndefined();
});

test.each([
  [{ ...UNLEASH, type: 'unleesh' }, /Unknown target type "unleesh"\. Did you mean "unleash"/],
  [{ ...UNLEASH, type: undefined }, /A target needs a type/],
  [{ ...UNLEASH, experiments: undefined, experiment: 'loot' }, /Did you mean "experiments"/],
  [{ ...UNLEASH, experiments: 'loot-*' }, /experiments takes names of/],
  [{ ...UNLEASH, contextField: undefined }, /contextField is missing/],
  [{ ...UNLEASH, token: 'Bearer s3cret' }, /token must be the token alone/],
  [{ ...UNLEASH, url: 'https://me:s3cret@example.com' }, /url must not contain a user/],
  [{ ...UNLEASH, cohortsPerSegment: 0 }, /cohortsPerSegment must be a whole number, at least 1/],
  [{ ...UNLEASH, recheckEvery: '5ms' }, /recheckEvery must be at least 1s/],
  [{ type: 'webhook', experiments: 'loot', url: UNLEASH.url }, /secret is missing/],
])(
  'a bad target is refused with its line and cause, and no secret (%#)',
  async (options, cause) => {
    const message = await load(withOne(options)).catch(
      (error: unknown) => (error as Error).message,
    );
    expect(message).toMatch(/line 2: /);
    expect(message).toMatch(cause);
    expect(message).not.toContain('s3cret');
  },
);

test('two targets may not change one flag, because each would undo the other', async () => {
  const second = (changes: object) =>
    load(`${withOne(UNLEASH)}  other: ${JSON.stringify({ ...UNLEASH, ...changes })}\n`);
  await expect(second({ experiments: 'more' })).rejects.toThrow(
    /line 3: The target "flags" already changes this flag/,
  );
  expect(await second({ environment: 'staging' })).toHaveLength(2);
  expect(await second({ url: 'https://other.example.com' })).toHaveLength(2);
});
