// The mock follows LaunchDarkly's API documentation. No test has run against the real service.
import { http, HttpResponse } from 'msw';
import { setupServer } from 'msw/node';
import { systemClock } from '../clock.ts';
import { checkTarget } from './call-target.ts';
import { launchDarkly } from './launchdarkly.ts';
import { reconcile } from './reconcile.ts';

const FLAG_URL = 'https://launchdarkly.test/api/v2/flags/shop/loot';
const TOKEN = 'api-a-secret-token';

const network = setupServer();
beforeAll(() => network.listen({ onUnhandledRequest: 'error' }));
afterEach(() => network.resetHandlers());
afterAll(() => network.close());

const aRule = (values: string[], variation = 0) => ({
  _id: `rule-${values.join()}`,
  variation,
  clauses: [{ contextKind: 'user', attribute: 'cohort', op: 'in', values, negate: false }],
});

/** Applies the operations that the target uses. Returns undefined if a `test` fails. */
function applyPatch(flag: any, patch: any[]) {
  const copy = structuredClone(flag);
  for (const { op, path, value } of patch) {
    const keys: string[] = path.split('/').slice(1);
    const last = keys.pop()!;
    const parent = keys.reduce((node, key) => node[key], copy);
    if (op === 'test' && parent[last] !== value) return undefined;
    if (op === 'add') parent.splice(Number(last), 0, value);
    if (op === 'remove') parent.splice(Number(last), 1);
  }
  return copy;
}

function setUp(config: object = {}, options: object = {}) {
  const production = { on: true, version: 7, offVariation: 1, rules: [aRule(['a', 'b'])] };
  const service = {
    flag: {
      variations: [{ value: true }, { value: false }, { value: null }],
      environments: { production: { ...production, ...config } as any },
    },
    patches: [] as { url: string; headers: Headers; body: any }[],
    /** Runs before a patch is applied, and may answer in its place. */
    onPatch: (): Response | undefined => undefined,
  };
  network.use(
    http.all(FLAG_URL, async ({ request }) => {
      const { method, url, headers } = request;
      if (headers.get('authorization') !== TOKEN) {
        return HttpResponse.json({ code: 'unauthorized', message: 'Invalid' }, { status: 401 });
      }
      if (method === 'GET') return HttpResponse.json(service.flag);
      const body: any = await request.json();
      service.patches.push({ url, headers, body });
      const answer = service.onPatch();
      if (answer) return answer;
      const patched = applyPatch(service.flag, body.patch);
      if (!patched) return HttpResponse.json({ message: 'The test failed.' }, { status: 409 });
      patched.environments.production.version++;
      if (!url.includes('dryRun=true')) service.flag = patched;
      return HttpResponse.json(patched);
    }),
  );

  const target = launchDarkly({
    ...{ url: 'https://launchdarkly.test', token: TOKEN, project: 'shop', flag: 'loot' },
    ...{ environment: 'production', attribute: 'cohort', ...options },
  });
  async function want(...rolledBack: string[]) {
    const experiments = [{ name: 'loot', rolledBack, unconfirmed: rolledBack }];
    const lease = { name: 'flags', version: 1, experiments };
    const call = { name: 'flags', clock: systemClock, fetch, deadline: performance.now() + 1e6 };
    return (await reconcile(target, lease, () => Promise.resolve(lease), call)).failure;
  }
  const check = async () =>
    (await checkTarget({ name: 'flags', experiments: [], target }))?.message;
  return { service, want, check, config: () => service.flag.environments.production };
}

it('puts one rule on top, changes it in one request, and removes it again', async () => {
  const { service, want, config } = setUp();
  const before = structuredClone(config().rules);

  expect(await want('a')).toBeUndefined();
  const own = {
    ref: 'runledger-flags',
    description: 'Rolled back by Runledger (flags)',
    variation: 1,
    clauses: aRule(['a']).clauses,
    trackEvents: false,
  };
  expect(config().rules).toEqual([own, ...before]);
  const [{ headers, body }] = service.patches as [any];
  expect(headers.get('content-type')).toBe('application/json');
  expect(headers.get('ld-api-version')).toBe('20240415');
  expect(body.patch[0]).toEqual({ op: 'test', path: '/environments/production/version', value: 7 });

  const many = Array.from({ length: 200 }, (_, index) => `c${1000 + index}`);
  await want(...many);
  await want(...many);
  expect(config().rules).toEqual([{ ...own, clauses: aRule(many).clauses }, ...before]);

  expect(await want()).toBeUndefined();
  expect(config()).toMatchObject({ on: true, rules: before });
  expect(service.patches).toHaveLength(3);
});

it.each<[string, (rules: any[]) => unknown]>([
  ['moved down', (rules) => rules.reverse()],
  ['deleted', (rules) => rules.shift()],
  ['negated', (rules) => (rules[0].clauses[0].negate = true)],
  ['given another variation', (rules) => (rules[0].variation = 0)],
  [
    'renamed and narrowed',
    (rules) => Object.assign(rules[0], aRule(['b'], 1), { description: '' }),
  ],
  ['copied with other cohorts', (rules) => rules.push({ ...rules[0], ...aRule(['b'], 1) })],
])('repairs a rule that was %s by hand', async (_, change) => {
  const { want, config } = setUp();
  await want('a');
  const right = structuredClone(config().rules);
  change(config().rules);
  expect(await want('a')).toBeUndefined();
  expect(config().rules).toEqual(right);
});

it("does not remove someone else's rule that took its place after the reading", async () => {
  const { service, want, config } = setUp();
  await want('a');
  service.onPatch = () => {
    config().rules.unshift(aRule(['new']));
    config().version++;
    service.onPatch = () => undefined;
    return undefined;
  };
  expect((await want())?.message).toBe('LaunchDarkly answered 409 Conflict. The test failed.');
  expect(await want()).toBeUndefined();
  expect(config().rules).toEqual([aRule(['new']), aRule(['a', 'b'])]);
});

it('does not confirm a change that is missing when it is read back', async () => {
  const { service, want } = setUp();
  service.onPatch = () => HttpResponse.json({});
  expect((await want('a'))?.message).toBe('The target accepted the change, but it still serves a.');
});

it('does not confirm a cohort that an individual target still serves', async () => {
  const contextTargets = [{ contextKind: 'tenant', values: ['a'], variation: 0 }];
  const { service, want } = setUp({ contextTargets }, { contextKind: 'tenant', attribute: 'key' });
  expect(await want('b')).toBeUndefined();
  for (let tries = 0; tries < 2; tries++)
    expect((await want('a', 'b'))?.message).toMatch(/targets a individually/);
  expect(service.patches).toHaveLength(2);
});

it('serves the configured variation, and asks for one if the flag has no off variation', async () => {
  const chosen = setUp({}, { variation: 2 });
  await chosen.want('a');
  expect(chosen.config().rules[0].variation).toBe(2);
  expect((await setUp({ offVariation: null }).want('a'))?.message).toMatch(/Set variation/);
  expect((await setUp({}, { variation: 3 }).want('a'))?.message).toMatch(/no variation 3/);
});

it.each([
  [405, 'Approval is required.', /405 Method Not Allowed\. The environment requires approvals/],
  [403, 'Forbidden.', /403 Forbidden\. The token must be allowed/],
  [400, `It breaks a scheduled change (${TOKEN}).`, /a scheduled change \(\[token\]\)\.$/],
  [503, `No route to ${FLAG_URL}`, /503 Service Unavailable\.$/],
])('explains a %i without a secret', async (status, message, expected) => {
  const { service, want } = setUp();
  service.onPatch = () => HttpResponse.json({ code: 'an_error', message }, { status });
  expect((await want('a'))?.message).toMatch(expected);
});

it('waits for as long as a rate limit says', async () => {
  const { service, want } = setUp();
  const waitWith = async (headers: Record<string, string>) => {
    service.onPatch = () => HttpResponse.json({}, { status: 429, headers });
    return (await want('a'))?.retryAfter;
  };
  expect(await waitWith({ 'retry-after': '7' })).toBe(7000);
  const resetIn = await waitWith({ 'x-ratelimit-reset': String(Date.now() + 600_000) });
  expect(resetIn).toBeGreaterThan(300_000);
  expect(resetIn).toBeLessThanOrEqual(600_000);
  expect(await waitWith({})).toBeUndefined();
});

it('tests access with a dry run that has no change in it', async () => {
  const { service, check, config } = setUp();
  expect(await check()).toBeUndefined();
  expect(service.patches).toMatchObject([
    { url: `${FLAG_URL}?dryRun=true`, body: { patch: [{ op: 'test' }] } },
  ]);
  expect(config().version).toBe(7);
  expect(await setUp({}, { token: 'sdk-key' }).check()).toMatch(/401.*not an SDK key/);
  expect(await setUp({}, { environment: 'prod' }).check()).toMatch(/no environment "prod"/);
});

it.each([{ attribute: 'chort' }, { contextKind: 'usr' }])(
  'keeps a cohort off by its earlier rule, until its resume, after a change to %j',
  async (change) => {
    const first = setUp({ rules: [] });
    await first.want('a', 'b');
    const { service, want, config } = setUp(first.config(), change);
    const clauses = () => config().rules.flatMap((rule: any) => rule.clauses);
    const [earlier] = aRule(['a']).clauses;

    expect(await want('a', 'c')).toBeUndefined();
    expect(await want('a', 'c')).toBeUndefined();
    expect(clauses()).toEqual([{ ...earlier, ...change, values: ['a', 'c'] }, earlier]);
    expect(service.patches).toHaveLength(1);

    expect(await want()).toBeUndefined();
    expect(clauses()).toEqual([]);
  },
);
