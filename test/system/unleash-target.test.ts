import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { numbered } from '@runledger/test-support/api-helpers';
import { freePort } from '@runledger/test-support/free-port';
import { watchInProcess } from '@runledger/test-support/in-process-watchdog';
import { enforcementOfHolds, openLedgerForTarget } from '@runledger/test-support/targets';
import {
  describeWithUnleash,
  UNLEASH_ADMIN_TOKEN,
  UNLEASH_CLIENT_TOKEN,
} from '@runledger/test-support/unleash';
import { until } from '@runledger/test-support/until';
import { checkTarget, unleash } from '@runledger/watchdog';
import { InMemStorageProvider, Unleash as Client } from 'unleash-client';

const COHORTS = ['control', 'a', 'b'];
const EVERYONE = { name: 'flexibleRollout', parameters: { rollout: '100', stickiness: 'random' } };

describeWithUnleash('the Unleash target', (server) => {
  let flags = 0;
  const isForUnleash = (url: unknown) => String(url).startsWith(server.url);
  beforeAll(() => server.admin('POST', '/context', { name: 'cohort' }));

  /** A flag that is on in production, with these strategies, and a ledger with its experiment. */
  async function setUp({ strategies = [EVERYONE] as object[], cohorts = COHORTS } = {}) {
    const flag = `loot-${++flags}`;
    const path = `/projects/default/features/${flag}`;
    const production = `${path}/environments/production`;
    const addStrategy = (strategy: object, environment = production) =>
      server.admin('POST', `${environment}/strategies`, strategy);
    await server.admin('POST', '/projects/default/features', { name: flag });
    for (const strategy of strategies) await addStrategy(strategy);
    await server.admin('POST', `${production}/on`);

    const ledger = await openLedgerForTarget(cohorts);
    const named = (changes: object = {}) => ({
      name: 'flags',
      experiments: ['loot'],
      target: unleash({
        ...{ url: `${server.url}/api`, token: UNLEASH_ADMIN_TOKEN, flag },
        ...{ environment: 'production', contextField: 'cohort', ...changes },
      }),
    });
    const segments = async (): Promise<any[]> => (await server.admin('GET', '/segments')).segments;

    return {
      ...{ ledger, path, production, addStrategy, named },
      watch: (options: object = {}, changes?: object) =>
        watchInProcess(ledger, { targets: [named(changes)], ...options }),
      ownSegments: async () => (await segments()).filter(({ name }) => name.includes(`/${flag}/`)),
      snapshot: async () => ({
        environments: (await server.admin('GET', path)).environments,
        strategies: await server.admin('GET', `${production}/strategies`),
        segments: await segments(),
      }),
      /** The cohorts to which Unleash's own client, freshly started, serves the flag. */
      served: async () => {
        const client = new Client({
          appName: 'tests',
          url: `${server.url}/api`,
          customHeaders: { authorization: UNLEASH_CLIENT_TOKEN },
          storageProvider: new InMemStorageProvider(),
          disableMetrics: true,
          skipInstanceCountWarning: true,
        });
        try {
          await once(client, 'synchronized');
          return cohorts.filter((cohort) => client.isEnabled(flag, { properties: { cohort } }));
        } finally {
          client.destroy();
        }
      },
    };
  }

  /** A `fetch` that keeps back the first request with that method, until the test sends it. */
  function holdFirst(method: string) {
    const held: { send?: () => Promise<Response> } = {};
    const holding: typeof fetch = (url, init) => {
      if (held.send || init?.method !== method || !isForUnleash(url)) {
        return fetch(url, init);
      }
      return new Promise((resolve) => {
        held.send = async () => {
          const response = await fetch(url, { ...init, signal: null });
          resolve(response);
          return response;
        };
      });
    };
    return { fetch: holding, request: () => until(() => held.send) };
  }

  it('switches one cohort off, keeps the others on, and restores exactly what was there', async () => {
    const constraints = [{ contextName: 'cohort', operator: 'IN', values: ['a', 'b'] }];
    const theirs = await server.admin('POST', '/segments', { name: 'theirs', constraints });
    const variants = [{ name: 'v', weight: 1000, weightType: 'variable', stickiness: 'default' }];
    const { ledger, watch, served, snapshot } = await setUp({
      strategies: [
        { ...EVERYONE, title: 'Treatments', segments: [theirs.id], variants },
        { ...EVERYONE, constraints: [{ ...constraints[0], values: ['control', 'a'] }] },
        { ...EVERYONE, disabled: true },
      ],
    });
    const before = await snapshot();
    watch();
    await ledger.untilState('APPLIED');
    expect(await snapshot()).toEqual(before);

    await ledger.rollBack('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(['control', 'b']);
    expect(await enforcementOfHolds(ledger)).toMatchObject({ a: [{ state: 'APPLIED' }] });

    for (const cohort of ['b', 'control']) await ledger.rollBack('loot', cohort);
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual([]);

    await ledger.resume('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(['a']);

    for (const cohort of ['b', 'control']) await ledger.resume('loot', cohort);
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(COHORTS);
    expect(await snapshot()).toEqual(before);
  });

  it("stays within Unleash's limits for 1,100 cohorts, with three writes", async () => {
    const cohorts = numbered(1101);
    const { ledger, watch, served } = await setUp({ cohorts });
    await ledger.rollBackAll(cohorts.slice(1));

    const writes: string[] = [];
    const counting: typeof fetch = (url, init) => {
      if (isForUnleash(url) && init?.method !== 'GET') writes.push(init!.method!);
      return fetch(url, init);
    };
    watch({ fetch: counting });
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual([cohorts[0]]);
    expect(writes).toEqual(['POST', 'POST', 'PATCH']);
  });

  it('repairs changes by hand, and keeps those that are not its own', async () => {
    const { ledger, watch, served, production, addStrategy, ownSegments } = await setUp();
    const watchdog = watch();
    await ledger.rollBack('loot', 'a');
    await ledger.untilState('APPLIED');
    const edit = async (changes: object) => {
      const [{ id, name, description, constraints }] = await ownSegments();
      const segment = { name, description, constraints, project: 'default', ...changes };
      await server.admin('PUT', `/segments/${id}`, segment);
    };
    const [{ id }] = await server.admin('GET', `${production}/strategies`);

    const changes = [
      () => addStrategy({ ...EVERYONE, title: 'Added later' }),
      () =>
        server.admin('PATCH', `${production}/strategies/${id}`, [
          { op: 'replace', path: '/segments', value: [] },
          { op: 'replace', path: '/title', value: 'Renamed' },
        ]),
      () => edit({ constraints: [{ contextName: 'cohort', operator: 'NOT_IN', values: ['b'] }] }),
      () => edit({ name: 'Mine now', constraints: [] }),
    ];
    for (const change of changes) {
      await change();
      expect(await served()).toContain('a');
      await ledger.confirmAfter(30);
      expect(await served()).toEqual(['control', 'b']);
    }
    await until(() => watchdog.logs('target repaired').length === changes.length);

    await ledger.resume('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(await server.admin('GET', `${production}/strategies`)).toMatchObject([
      { title: 'Renamed', segments: [] },
      { title: 'Added later', segments: [] },
    ]);
  });

  it('resumes a cohort although its strategy was copied to another environment', async () => {
    const { ledger, watch, served, path, addStrategy, ownSegments } = await setUp();
    watch();
    await ledger.rollBack('loot', 'a');
    await ledger.untilState('APPLIED');
    const [{ id }] = await ownSegments();
    await addStrategy({ ...EVERYONE, segments: [id] }, `${path}/environments/development`);

    await ledger.resume('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(COHORTS);
    expect(await ownSegments()).toMatchObject([{ id, constraints: [] }]);
  });

  it('shows a rollback as failing while Unleash is down or refuses, and then applies it', async () => {
    const { ledger, watch, served } = await setUp();
    await ledger.rollBack('loot', 'a');
    const failures = [
      [{ url: `http://127.0.0.1:${await freePort()}` }, /could not be reached \(ECONNREFUSED\)/],
      [{ token: '*:*.wrong' }, /^Unleash answered 401 Unauthorized\. Check token\.$/],
      [{ token: UNLEASH_CLIENT_TOKEN }, /^Unleash answered 403 Forbidden\./],
    ] as const;
    for (const [changes, error] of failures) {
      const watchdog = watch({}, changes);
      await until(() => watchdog.logs('target failed')[0]);
      await watchdog.stop();
      expect(await enforcementOfHolds(ledger)).toMatchObject({
        a: [{ state: 'FAILING', lastError: expect.stringMatching(error) }],
      });
      await ledger.skip(30);
    }

    watch();
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(['control', 'b']);
  });

  it('fails with a contextField that Unleash lacks, and leaves the exclusion as it is', async () => {
    const { ledger, watch, served, snapshot } = await setUp();
    const first = watch();
    await ledger.rollBack('loot', 'a');
    await ledger.untilState('APPLIED');
    await first.stop();
    const before = await snapshot();

    await ledger.rollBack('loot', 'b');
    watch({}, { contextField: 'chort' });
    expect((await ledger.untilState('FAILING')).lastError).toMatch(/no context field "chort"/);
    expect(await enforcementOfHolds(ledger)).toMatchObject({ b: [{ state: 'FAILING' }] });
    expect(await snapshot()).toEqual(before);
    expect(await served()).toEqual(['control', 'b']);
  });

  it('keeps a cohort off until its resume when contextField changes to another field', async () => {
    const { ledger, watch, served, ownSegments } = await setUp();
    const first = watch();
    await ledger.rollBackAll(['a', 'b']);
    await ledger.untilState('APPLIED');
    await first.stop();

    await ledger.resume('loot', 'b');
    watch({}, { contextField: 'userId' });
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(['control', 'b']);

    await ledger.resume('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(await ownSegments()).toEqual([]);
  });

  it('changes the other strategies when one has no room for another segment', async () => {
    const constraints = [{ contextName: 'cohort', operator: 'IN', values: ['control'] }];
    const full = await Promise.all(
      numbered(5, 'full').map((name) => server.admin('POST', '/segments', { name, constraints })),
    );
    const { ledger, watch, served } = await setUp({
      strategies: [{ ...EVERYONE, segments: full.map(({ id }) => id) }, EVERYONE],
    });
    await ledger.rollBack('loot', 'a');
    watch();
    expect((await ledger.untilState('FAILING')).lastError).toMatch(/not have more than 5 segments/);
    expect(await served()).toEqual(['control', 'b']);
  });

  it('switches the others off when a name is too long for Unleash', async () => {
    const cohorts = ['control', 'a', 'x'.repeat(101)];
    const { ledger, watch, served } = await setUp({ cohorts });
    await ledger.rollBackAll(cohorts.slice(1));
    watch();
    expect((await ledger.untilState('FAILING')).lastError).toMatch(/over 100 characters/);
    expect(await served()).toEqual([cohorts[0], cohorts[2]]);
  });

  it('cannot be reached by a rollback that timed out and arrives after the resume', async () => {
    const { ledger, watch, served, snapshot } = await setUp();
    const before = await snapshot();
    const slow = holdFirst('PATCH');
    watch({ fetch: slow.fetch });
    await ledger.rollBack('loot', 'a');
    const sendLate = await slow.request();

    await ledger.resume('loot', 'a');
    await ledger.skip(20);
    await ledger.untilState('APPLIED');
    expect((await sendLate()).ok).toBe(false);
    expect(await served()).toEqual(COHORTS);
    expect(await snapshot()).toEqual(before);
  });

  it('is not overwritten by a stalled watchdog after another has taken over', async () => {
    const { ledger, watch, served, ownSegments } = await setUp();
    await ledger.rollBack('loot', 'a');
    const slow = holdFirst('PATCH');
    const frozenClock = {
      monotonic: () => 0,
      sleep: (milliseconds: number, signal: AbortSignal) =>
        setTimeout(milliseconds > 5000 ? 1e8 : 50, undefined, { signal, ref: false }).catch(
          () => undefined,
        ),
    };
    const stalled = watch({ fetch: slow.fetch, clock: frozenClock });
    const sendLate = await slow.request();

    watch();
    await ledger.resume('loot', 'a');
    await ledger.rollBack('loot', 'b');
    await ledger.confirmAfter(25);
    await sendLate();
    await until(() => stalled.logs('target failed')[0]);
    expect(await served()).toEqual(['control', 'a']);
    expect(await ownSegments()).toHaveLength(1);
  });

  it('ends in the newest state when two watchdogs serve it through many changes', async () => {
    const { ledger, watch, served, ownSegments } = await setUp();
    const watchdogs = [watch(), watch()];
    for (let round = 0; round < 5; round++) {
      await ledger.rollBack('loot', 'a');
      await ledger.resume('loot', 'b');
      if (round % 2 === 0) await ledger.untilState('APPLIED');
      await ledger.rollBack('loot', 'b');
      await ledger.resume('loot', 'a');
    }
    await ledger.untilState('APPLIED');
    expect(await served()).toEqual(['control', 'a']);
    expect(await ownSegments()).toHaveLength(1);
    expect(watchdogs.flatMap(({ logs }) => logs('target failed'))).toEqual([]);
  });

  it('tests access without changing anything, and names a wrong setting', async () => {
    const { named, snapshot } = await setUp();
    const before = await snapshot();
    const errorWith = async (changes: object) => (await checkTarget(named(changes)))?.message;
    expect(await errorWith({})).toBeUndefined();
    expect(await errorWith({ flag: 'lot' })).toMatch(/404 Not Found\. Check url, project and flag/);
    expect(await errorWith({ environment: 'prod' })).toMatch(
      /no environment "prod", only .*production/,
    );
    expect(await errorWith({ contextField: 'tenant' })).toMatch(/no context field "tenant"/);
    expect(await errorWith({ url: `${server.url}/health` })).toMatch(/Check url/);
    expect(await snapshot()).toEqual(before);
  });
});
