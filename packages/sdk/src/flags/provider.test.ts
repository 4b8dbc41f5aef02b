import { OpenFeature, ProviderEvents } from '@openfeature/server-sdk';
import { HttpResponse } from 'msw';
import { closedStream, errors, nextEvent, openStream } from '../../test/event-stream.ts';
import { MemoryDisk } from '../../test/memory-disk.ts';
import { networkError, NO_RESPONSE, httpStatus, stubLedger } from '../../test/stub-ledger.ts';
import { mayAdvance, mayServe } from './flags.ts';
import { RunledgerProvider } from './provider.ts';

const refused = (code: string) => () => HttpResponse.json(errors(code));
const FAILURES: [string, unknown][] = [
  ['a broken network', networkError],
  ['a timeout', NO_RESPONSE],
  ["a proxy's error", httpStatus(502)],
  ['a revoked key', refused('UNAUTHENTICATED')],
  ['a refusal', refused('FORBIDDEN')],
];

afterEach(async () => {
  await OpenFeature.clearProviders();
  OpenFeature.clearHandlers();
});

/**
 * Sets up a ledger whose experiments all have these cohorts. A test can change them, or set
 * `failure`.
 */
function setUp(signals: Record<string, string>, options = {}, disk?: MemoryDisk) {
  const ledger = {
    signals,
    removed: [] as string[],
    failure: undefined as unknown,
    afterReading: (): unknown => undefined,
  };
  const log: string[] = [];
  let listener: ((text: string) => void) | undefined;

  const unlessFailing = (answer: (input: any) => unknown) => (input: any) => {
    const chosen = ledger.failure ?? answer;
    return typeof chosen === 'function' ? chosen(input) : chosen;
  };
  function connection(nodes: object[], after = '0') {
    const end = Number(after) + 1000;
    const edges = nodes.slice(Number(after), end).map((node) => ({ node }));
    return { edges, pageInfo: { hasNextPage: end < nodes.length, endCursor: `${end}` } };
  }
  function page({ name, after, rolledBackAfter }: any) {
    const all = Object.entries(ledger.signals);
    if (all.length === 0 || name === 'unknown') return null;
    const cohorts = all.map(([name, signal]) => ({ name, gate: { signal, reason: 'Because.' } }));
    const rolledBack = [
      ...cohorts.filter(({ gate }) => gate.signal === 'ROLLBACK'),
      ...ledger.removed.map((name) => ({ name })),
    ];
    ledger.afterReading();
    return {
      cohorts: connection(cohorts, after),
      rolledBackCohorts: connection(rolledBack, rolledBackAfter),
    };
  }
  const stream = ({ after }: any) =>
    openStream((send) => {
      listener = send;
      send(`:\n\n${log.slice(Number(after)).join('')}`);
    })();

  const script = {
    latestCursor: [unlessFailing(() => String(log.length))],
    experiment: [unlessFailing(page)],
    events: [unlessFailing(stream)],
  };
  const stub = stubLedger(script);
  const provider = new RunledgerProvider(
    { ...stub.settings, experiments: ['pricing'], ...options },
    stub.runtime,
    disk,
  );
  const client = OpenFeature.getClient();
  const emitted: unknown[] = [];

  return {
    ...stub,
    ledger,
    provider,
    script,
    client,
    emitted,
    sleep: (milliseconds: number) => stub.time.runUntil(stub.time.sleep(milliseconds)),
    async start() {
      await stub.time.runUntil(OpenFeature.setProviderAndWait(provider));
      await this.sleep(0);
      OpenFeature.addHandler(ProviderEvents.Ready, () => emitted.push('ready'));
      OpenFeature.addHandler(ProviderEvents.Stale, () => emitted.push('stale'));
      OpenFeature.addHandler(ProviderEvents.ConfigurationChanged, (details) =>
        emitted.push(details?.flagsChanged),
      );
      emitted.length = 0;
      return this;
    },
    publish: (type: string, cohort: string) => {
      log.push(nextEvent({ data: { events: { cursor: String(log.length + 1), type, cohort } } }));
      listener?.(log.at(-1)!);
    },
    /** Evaluates with the unsafe defaults, so that a test fails if a default is returned. */
    flags: async (cohort: string) => ({
      serve: await client.getBooleanValue(`pricing/${cohort}/may-serve`, false),
      advance: await client.getBooleanValue(`pricing/${cohort}/may-advance`, true),
    }),
  };
}

const SERVE_AND_ADVANCE = { serve: true, advance: true };
const SERVE_ONLY = { serve: true, advance: false };
const NEITHER = { serve: false, advance: false };
const SLOW_REFRESH = { refreshEvery: 600_000 };

describe('evaluating', () => {
  it.each([
    ['ADVANCE', SERVE_AND_ADVANCE],
    ['WAIT', SERVE_ONLY],
    ['FREEZE', SERVE_ONLY],
    ['ROLLBACK', NEITHER],
  ])('evaluates %s as %j, from memory', async (signal, expected) => {
    const { flags, client, requests } = await setUp({ a: signal }).start();
    const requestCount = requests.length;

    expect(await flags('a')).toEqual(expected);
    expect(await client.getBooleanDetails('pricing/a/may-serve', true)).toMatchObject({
      reason: 'CACHED',
      variant: expected.serve ? 'on' : 'off',
      flagMetadata: { signal, reason: 'Because.' },
    });
    expect(requests).toHaveLength(requestCount);
  });

  it('serves a cohort that the ledger does not know, and does not advance it', async () => {
    expect(await (await setUp({ a: 'ADVANCE' }).start()).flags('z')).toEqual(SERVE_ONLY);
  });

  it('finds a name however its accents are composed', async () => {
    expect(await (await setUp({ 'caf\u00e9': 'ROLLBACK' }).start()).flags('cafe\u0301')).toEqual(
      NEITHER,
    );
  });

  it.each(['may-serve', 'pricing/a/toString', 'other/a/may-serve', 'pricing/a/may-serve/x'])(
    'has no flag %s',
    async (key) => {
      const { client } = await setUp({ a: 'ADVANCE' }).start();
      expect((await client.getBooleanDetails(key, true)).errorCode).toBe('FLAG_NOT_FOUND');
    },
  );

  it('has only boolean flags', async () => {
    const { client } = await setUp({ a: 'ADVANCE' }).start();
    const { errorCode } = await client.getStringDetails('pricing/a/may-serve', '');
    expect(errorCode).toBe('TYPE_MISMATCH');
  });

  it('does not advance on an old reading, even before any timer has fired', async () => {
    const { flags, time } = await setUp({ a: 'ADVANCE' }).start();
    time.elapsed += 15_000;
    expect(await flags('a')).toEqual(SERVE_ONLY);
  });
});

describe('following', () => {
  it('picks up a rollback and a resume, and names the flags that changed', async () => {
    const { ledger, publish, sleep, flags, emitted } = await setUp(
      { a: 'WAIT', b: 'ADVANCE' },
      SLOW_REFRESH,
    ).start();
    ledger.signals.b = 'ROLLBACK';
    publish('COHORT_ROLLED_BACK', 'b');
    await sleep(1100);
    expect([await flags('a'), await flags('b')]).toEqual([SERVE_ONLY, NEITHER]);

    ledger.signals.b = 'WAIT';
    publish('COHORT_RESUMED', 'b');
    await sleep(1100);
    expect(await flags('b')).toEqual(SERVE_ONLY);
    expect(emitted).toEqual([
      ['pricing/b/may-serve', 'pricing/b/may-advance'],
      ['pricing/b/may-serve'],
    ]);
  });

  it('notices a gate that turns to WAIT with no event', async () => {
    const { ledger, sleep, flags } = await setUp({ a: 'ADVANCE' }).start();
    ledger.signals.a = 'WAIT';
    await sleep(5100);
    expect(await flags('a')).toEqual(SERVE_ONLY);
  });

  it('misses no rollback that comes just after the first reading', async () => {
    const { ledger, publish, ...rest } = setUp({ a: 'ADVANCE' }, SLOW_REFRESH);
    ledger.afterReading = () => {
      ledger.afterReading = () => undefined;
      ledger.signals.a = 'ROLLBACK';
      publish('COHORT_ROLLED_BACK', 'a');
    };
    await rest.start();
    await rest.sleep(1100);
    expect(await rest.flags('a')).toEqual(NEITHER);
  });

  it('is not rolled back by a late event for a rollback that has ended', async () => {
    const { publish, sleep, flags, emitted } = await setUp({ a: 'ADVANCE' }).start();
    publish('COHORT_ROLLED_BACK', 'a');
    await sleep(1100);
    expect(await flags('a')).toEqual(SERVE_AND_ADVANCE);
    expect(emitted).toEqual([]);
  });

  it('reads 10,000 cohorts in ten queries, and ten more after an event for each', async () => {
    const names = Array.from({ length: 10_000 }, (_, index) => `c${index}`);
    const all = (signal: string) => Object.fromEntries(names.map((name) => [name, signal]));
    const { ledger, publish, sleep, flags, sent, emitted } = await setUp(
      all('WAIT'),
      SLOW_REFRESH,
    ).start();
    expect(sent('experiment')).toHaveLength(10);

    ledger.signals = all('ROLLBACK');
    for (const name of names) publish('COHORT_ROLLED_BACK', name);
    await sleep(10_000);
    expect(await flags('c9999')).toEqual(NEITHER);
    expect(sent('experiment')).toHaveLength(20);
    expect(emitted).toEqual([names.map((name) => `pricing/${name}/may-serve`)]);
  });

  it('does not serve cohorts that were rolled back and removed before it started', async () => {
    const fixture = setUp({ a: 'ADVANCE' });
    fixture.ledger.removed = Array.from({ length: 1500 }, (_, index) => `r${index}`);
    const { ledger, sleep, flags } = await fixture.start();
    expect([await flags('a'), await flags('r1499')]).toEqual([SERVE_AND_ADVANCE, NEITHER]);

    ledger.removed = [];
    await sleep(5100);
    expect(await flags('r1499')).toEqual(SERVE_ONLY);
  });

  it('keeps a cohort rolled back after its experiment is removed, and advances none', async () => {
    const { ledger, publish, sleep, flags } = await setUp({ a: 'ADVANCE', b: 'ROLLBACK' }).start();
    ledger.signals = {};
    await sleep(5100);
    expect([await flags('a'), await flags('b')]).toEqual([SERVE_ONLY, NEITHER]);

    publish('COHORT_RESUMED', 'b');
    await sleep(1100);
    expect(await flags('b')).toEqual(SERVE_ONLY);
  });

  it('resubscribes when its cursor has expired', async () => {
    const fixture = setUp({ a: 'ADVANCE' });
    fixture.script.events.unshift(closedStream(nextEvent(errors('CURSOR_EXPIRED'))));
    const { sleep, sent } = await fixture.start();
    await sleep(5100);
    expect([sent('latestCursor').length, sent('events').length]).toEqual([2, 2]);
  });

  it('warns once of an unknown experiment, and follows the others', async () => {
    const experiments = ['unknown', 'pricing'];
    const { sleep, flags, warnings } = await setUp({ a: 'ADVANCE' }, { experiments }).start();
    await sleep(20_000);
    expect(await flags('a')).toEqual(SERVE_AND_ADVANCE);
    expect(warnings).toEqual([expect.stringContaining('no experiment "unknown"')]);
  });
});

describe.each(FAILURES)('during %s', (_, failure) => {
  it('keeps may-serve unchanged, advances nothing, and recovers', async () => {
    const { ledger, sleep, flags, emitted } = await setUp({ a: 'ADVANCE', b: 'ROLLBACK' }).start();
    ledger.failure = failure;
    await sleep(120_000);
    expect([await flags('a'), await flags('b')]).toEqual([SERVE_ONLY, NEITHER]);
    expect(emitted).toEqual(['stale', ['pricing/a/may-advance']]);

    ledger.failure = undefined;
    await sleep(30_000);
    expect([await flags('a'), await flags('b')]).toEqual([SERVE_AND_ADVANCE, NEITHER]);
    expect(emitted.slice(-2)).toEqual(['ready', ['pricing/a/may-advance']]);
  });

  it('still starts, as STALE, and warns of the cause', async () => {
    const fixture = setUp({ a: 'ROLLBACK' });
    fixture.ledger.failure = failure;
    const { client, ledger, sleep, flags, warnings } = await fixture.start();
    expect(client.providerStatus).toBe('STALE');
    expect(await flags('a')).toEqual(SERVE_ONLY);
    await sleep(20_000);
    expect(warnings).toContainEqual(expect.stringContaining('could not be read'));

    ledger.failure = undefined;
    await sleep(30_000);
    expect(client.providerStatus).toBe('READY');
    expect(await flags('a')).toEqual(NEITHER);
  });
});

describe('the reading on disk', () => {
  /** Runs a provider until it has read these signals, and closes it. */
  async function runOnce(disk: MemoryDisk, signals: Record<string, string>) {
    const fixture = await setUp(signals, {}, disk).start();
    await OpenFeature.clearProviders();
    return fixture;
  }
  function setUpInOutage(disk: MemoryDisk, options = {}) {
    const fixture = setUp({ a: 'ADVANCE', b: 'ADVANCE' }, options, disk);
    fixture.ledger.failure = NO_RESPONSE;
    return fixture;
  }

  it('stops a rolled-back cohort from being served after a restart, until the ledger says otherwise', async () => {
    const disk = new MemoryDisk();
    await runOnce(disk, { a: 'ADVANCE', b: 'ROLLBACK' });
    const { client, ledger, sleep, flags } = await setUpInOutage(disk).start();
    expect([await flags('a'), await flags('b')]).toEqual([SERVE_ONLY, NEITHER]);
    expect((await client.getBooleanDetails('pricing/b/may-serve', true)).reason).toBe('STALE');
    expect(client.providerStatus).toBe('STALE');

    ledger.failure = undefined;
    await sleep(60_000);
    expect(await flags('b')).toEqual(SERVE_AND_ADVANCE);
    await OpenFeature.clearProviders();
    expect(await (await setUpInOutage(disk).start()).flags('b')).toEqual(SERVE_ONLY);
    expect(disk.files.size).toBe(1);
  });

  it('applies while the provider is still waiting for its first read', async () => {
    const disk = new MemoryDisk();
    await runOnce(disk, { b: 'ROLLBACK' });
    const { provider, client, sleep } = setUpInOutage(disk);
    OpenFeature.setProvider(provider);
    await sleep(1);
    expect(await mayServe(client, 'pricing', 'b')).toBe(false);
  });

  it("outlasts the removal of the experiment's last job, over several restarts", async () => {
    const disk = new MemoryDisk();
    await runOnce(disk, { b: 'ROLLBACK' });
    await runOnce(disk, {});
    expect(await (await setUp({}, {}, disk).start()).flags('b')).toEqual(NEITHER);
  });

  it.each([{ key: 'another-key' }, { url: 'http://127.0.0.1:1' }])(
    'is not used with %j',
    async (options) => {
      const disk = new MemoryDisk();
      await runOnce(disk, { b: 'ROLLBACK' });
      const fetch = () => Promise.reject(new TypeError('fetch failed'));
      const { flags } = await setUpInOutage(disk, { ...options, fetch }).start();
      expect(await flags('b')).toEqual(SERVE_ONLY);
      expect(disk.files.size).toBe(1);
    },
  );

  it('is written only when the rollbacks change', async () => {
    const disk = new MemoryDisk();
    const { ledger, sleep } = await setUp({ a: 'ADVANCE' }, {}, disk).start();
    expect(disk.files.size).toBe(0);
    ledger.signals.a = 'ROLLBACK';
    await sleep(6000);
    const names = [...disk.files.keys()];
    await sleep(20_000);
    expect([names.length, [...disk.files.keys()]]).toEqual([1, names]);
  });

  it('is reported and replaced if it is damaged', async () => {
    const disk = new MemoryDisk();
    await runOnce(disk, { b: 'ROLLBACK' });
    for (const name of disk.files.keys()) disk.files.set(name, '{"rolledBack":["a"');
    const { warnings } = await runOnce(disk, { b: 'ROLLBACK' });
    expect(warnings).toEqual([expect.stringContaining('is damaged')]);
    expect(await (await setUpInOutage(disk).start()).flags('b')).toEqual(NEITHER);
  });

  it('warns once if it cannot be written, and is written when the disk has room', async () => {
    const disk = new MemoryDisk();
    const { write } = disk;
    disk.write = () => Promise.reject(new Error('ENOSPC'));
    const { sleep, flags, warnings } = await setUp({ b: 'ROLLBACK' }, {}, disk).start();
    await sleep(20_000);
    expect(await flags('b')).toEqual(NEITHER);
    expect(warnings).toEqual([expect.stringContaining('could not be saved in /state. ENOSPC')]);

    disk.write = write;
    await sleep(6000);
    expect(disk.files.size).toBe(1);
  });

  it('does not stop the flags if the disk hangs', async () => {
    const disk = new MemoryDisk();
    disk.list = () => new Promise(() => undefined);
    const { time, sleep, flags, warnings } = await setUp({ b: 'ROLLBACK' }, {}, disk).start();
    await sleep(1000);
    expect(await flags('b')).toEqual(NEITHER);
    expect(warnings).toEqual([expect.stringContaining('did not respond')]);
    await time.runUntil(OpenFeature.clearProviders());
  });
});

describe('starting and closing', () => {
  it('emits READY before initialize resolves', async () => {
    const { provider, time } = setUp({ a: 'ADVANCE' });
    const order: string[] = [];
    provider.events.addHandler(ProviderEvents.Ready, () => order.push('ready'));
    await time.runUntil(provider.initialize().then(() => order.push('resolved')));
    await provider.onClose();
    expect(order).toEqual(['ready', 'resolved']);
  });

  it('leaves mayServe true and mayAdvance false while it starts', async () => {
    const fixture = setUp({ a: 'ADVANCE' });
    const started = fixture.start();
    const { client } = fixture;
    expect(client.providerStatus).toBe('NOT_READY');
    expect(await mayServe(client, 'pricing', 'a')).toBe(true);
    expect(await mayAdvance(client, 'pricing', 'a')).toBe(false);
    await started;
    expect(await mayAdvance(client, 'pricing', 'a')).toBe(true);
  });

  it.each([['good health', undefined], ...FAILURES])(
    'leaves no timer or stream when it is closed in %s',
    async (_, failure) => {
      const { ledger, sleep, time, requests, flags } = await setUp({ a: 'ADVANCE' }).start();
      ledger.failure = failure;
      await sleep(6000);
      await OpenFeature.close();
      await new Promise(setImmediate);

      expect(time.timers.size).toBe(0);
      expect(requests.findLast(({ field }) => field === 'events').signal.aborted).toBe(true);
      expect(await flags('a')).toEqual(SERVE_ONLY);
    },
  );

  it('can be closed while it starts', async () => {
    const fixture = setUp({ a: 'ADVANCE' });
    fixture.ledger.failure = NO_RESPONSE;
    fixture.time.after(100, () => void OpenFeature.close());
    await fixture.start();
    expect(fixture.time.elapsed).toBe(100);
    expect(fixture.time.timers.size).toBe(0);
    expect(fixture.warnings).toEqual([]);
  });

  it.each([
    { experiments: [] },
    { experiments: 'pricing' },
    { refreshEvery: 5 },
    { refreshEvery: '5s' },
  ])('refuses %j', (options) => {
    expect(() => setUp({}, options)).toThrow(Object.keys(options)[0]);
  });
});
