import { OpenFeature, ProviderEvents } from '@openfeature/server-sdk';
import { HttpResponse } from 'msw';
import { ending, errors, next, open } from '../../test/event-stream.ts';
import { broken, SILENCE, status, stubLedger } from '../../test/stub-ledger.ts';
import { mayAdvance, mayServe } from './flags.ts';
import { RunledgerProvider } from './provider.ts';

const refused = (code: string) => () => HttpResponse.json(errors(code));
const TROUBLES: [string, unknown][] = [
  ['a broken network', broken],
  ['silence', SILENCE],
  ["a proxy's error", status(502)],
  ['a revoked key', refused('UNAUTHENTICATED')],
  ['a refusal', refused('FORBIDDEN')],
];

afterEach(async () => {
  await OpenFeature.clearProviders();
  OpenFeature.clearHandlers();
});

/** A ledger whose experiments all have these cohorts. A test changes them, or sets a trouble. */
function scene(signals: Record<string, string>, options = {}) {
  const ledger = { signals, trouble: undefined as unknown, afterReading: (): unknown => undefined };
  const log: string[] = [];
  let listener: ((text: string) => void) | undefined;

  const unlessTroubled = (answer: (input: any) => unknown) => (input: any) => {
    const chosen = ledger.trouble ?? answer;
    return typeof chosen === 'function' ? chosen(input) : chosen;
  };
  function page({ name, after = 0 }: any) {
    const all = Object.entries(ledger.signals);
    if (all.length === 0 || name === 'unknown') return null;
    const end = Number(after) + 1000;
    const edges = all
      .slice(Number(after), end)
      .map(([name, signal]) => ({ node: { name, gate: { signal, reason: 'Because.' } } }));
    ledger.afterReading();
    return { cohorts: { edges, pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` } } };
  }
  const stream = ({ after }: any) =>
    open((send) => {
      listener = send;
      send(`:\n\n${log.slice(Number(after)).join('')}`);
    })();

  const script = {
    latestCursor: [unlessTroubled(() => String(log.length))],
    experiment: [unlessTroubled(page)],
    events: [unlessTroubled(stream)],
  };
  const stub = stubLedger(script);
  const provider = new RunledgerProvider(
    { ...stub.settings, experiments: ['pricing'], ...options },
    stub.runtime,
  );
  const client = OpenFeature.getClient();
  const heard: unknown[] = [];

  return {
    ...stub,
    ledger,
    script,
    client,
    heard,
    pass: (milliseconds: number) => stub.time.until(stub.time.pass(milliseconds)),
    async start() {
      await stub.time.until(OpenFeature.setProviderAndWait(provider));
      await this.pass(0);
      OpenFeature.addHandler(ProviderEvents.Ready, () => heard.push('ready'));
      OpenFeature.addHandler(ProviderEvents.Stale, () => heard.push('stale'));
      OpenFeature.addHandler(ProviderEvents.ConfigurationChanged, (details) =>
        heard.push(details?.flagsChanged),
      );
      heard.length = 0;
      return this;
    },
    tell: (type: string, cohort: string) => {
      log.push(next({ data: { events: { cursor: String(log.length + 1), type, cohort } } }));
      listener?.(log.at(-1)!);
    },
    /** Asked with the unsafe defaults, so that an answer from a default shows. */
    flags: async (cohort: string) => ({
      serve: await client.getBooleanValue(`pricing/${cohort}/may-serve`, false),
      advance: await client.getBooleanValue(`pricing/${cohort}/may-advance`, true),
    }),
  };
}

const GO = { serve: true, advance: true };
const STAY = { serve: true, advance: false };
const STOP = { serve: false, advance: false };
const RARELY = { refreshEvery: 600_000 };

describe('evaluating', () => {
  it.each([
    ['ADVANCE', GO],
    ['WAIT', STAY],
    ['FREEZE', STAY],
    ['ROLLBACK', STOP],
  ])('gives for %s %j, from memory', async (signal, expected) => {
    const { flags, client, requests } = await scene({ a: signal }).start();
    const asked = requests.length;

    expect(await flags('a')).toEqual(expected);
    expect(await client.getBooleanDetails('pricing/a/may-serve', true)).toMatchObject({
      reason: 'CACHED',
      flagMetadata: { signal, reason: 'Because.' },
    });
    expect(requests).toHaveLength(asked);
  });

  it('serves a cohort that the ledger does not know, and does not advance it', async () => {
    expect(await (await scene({ a: 'ADVANCE' }).start()).flags('z')).toEqual(STAY);
  });

  it('finds a name however its accents are composed', async () => {
    expect(await (await scene({ 'caf\u00e9': 'ROLLBACK' }).start()).flags('cafe\u0301')).toEqual(
      STOP,
    );
  });

  it.each(['may-serve', 'pricing/a/toString', 'other/a/may-serve', 'pricing/a/may-serve/x'])(
    'has no flag %s',
    async (key) => {
      const { client } = await scene({ a: 'ADVANCE' }).start();
      expect((await client.getBooleanDetails(key, true)).errorCode).toBe('FLAG_NOT_FOUND');
    },
  );

  it('has no flags but booleans', async () => {
    const { client } = await scene({ a: 'ADVANCE' }).start();
    const { errorCode } = await client.getStringDetails('pricing/a/may-serve', '');
    expect(errorCode).toBe('TYPE_MISMATCH');
  });

  it('does not advance on an old reading, even before any timer has fired', async () => {
    const { flags, time } = await scene({ a: 'ADVANCE' }).start();
    time.elapsed += 15_000;
    expect(await flags('a')).toEqual(STAY);
  });
});

describe('following', () => {
  it('hears of a rollback and a resume, and names the flags that changed', async () => {
    const { ledger, tell, pass, flags, heard } = await scene(
      { a: 'WAIT', b: 'ADVANCE' },
      RARELY,
    ).start();
    ledger.signals.b = 'ROLLBACK';
    tell('COHORT_ROLLED_BACK', 'b');
    await pass(1100);
    expect([await flags('a'), await flags('b')]).toEqual([STAY, STOP]);

    ledger.signals.b = 'WAIT';
    tell('COHORT_RESUMED', 'b');
    await pass(1100);
    expect(await flags('b')).toEqual(STAY);
    expect(heard).toEqual([
      ['pricing/b/may-serve', 'pricing/b/may-advance'],
      ['pricing/b/may-serve'],
    ]);
  });

  it('notices a gate that turns to WAIT with no event', async () => {
    const { ledger, pass, flags } = await scene({ a: 'ADVANCE' }).start();
    ledger.signals.a = 'WAIT';
    await pass(5100);
    expect(await flags('a')).toEqual(STAY);
  });

  it('misses no rollback that comes just after the first reading', async () => {
    const { ledger, tell, ...rest } = scene({ a: 'ADVANCE' }, RARELY);
    ledger.afterReading = () => {
      ledger.afterReading = () => undefined;
      ledger.signals.a = 'ROLLBACK';
      tell('COHORT_ROLLED_BACK', 'a');
    };
    await rest.start();
    await rest.pass(1100);
    expect(await rest.flags('a')).toEqual(STOP);
  });

  it('is not rolled back by the late news of a rollback that is over', async () => {
    const { tell, pass, flags, heard } = await scene({ a: 'ADVANCE' }).start();
    tell('COHORT_ROLLED_BACK', 'a');
    await pass(1100);
    expect(await flags('a')).toEqual(GO);
    expect(heard).toEqual([]);
  });

  it('reads 10,000 cohorts in ten queries, and ten more after an event for each', async () => {
    const names = Array.from({ length: 10_000 }, (_, index) => `c${index}`);
    const all = (signal: string) => Object.fromEntries(names.map((name) => [name, signal]));
    const { ledger, tell, pass, flags, sent, heard } = await scene(all('WAIT'), RARELY).start();
    expect(sent('experiment')).toHaveLength(10);

    ledger.signals = all('ROLLBACK');
    for (const name of names) tell('COHORT_ROLLED_BACK', name);
    await pass(10_000);
    expect(await flags('c9999')).toEqual(STOP);
    expect(sent('experiment')).toHaveLength(20);
    expect(heard).toEqual([names.map((name) => `pricing/${name}/may-serve`)]);
  });

  it('keeps a removed cohort rolled back until it is resumed, and advances none', async () => {
    const { ledger, tell, pass, flags } = await scene({ a: 'ADVANCE', b: 'ROLLBACK' }).start();
    ledger.signals = {};
    await pass(5100);
    expect([await flags('a'), await flags('b')]).toEqual([STAY, STOP]);

    tell('COHORT_RESUMED', 'b');
    await pass(1100);
    expect(await flags('b')).toEqual(STAY);
  });

  it('subscribes afresh when its cursor has expired', async () => {
    const world = scene({ a: 'ADVANCE' });
    world.script.events.unshift(ending(next(errors('CURSOR_EXPIRED'))));
    const { pass, sent } = await world.start();
    await pass(5100);
    expect([sent('latestCursor').length, sent('events').length]).toEqual([2, 2]);
  });

  it('warns once of an unknown experiment, and follows the others', async () => {
    const experiments = ['unknown', 'pricing'];
    const { pass, flags, warnings } = await scene({ a: 'ADVANCE' }, { experiments }).start();
    await pass(20_000);
    expect(await flags('a')).toEqual(GO);
    expect(warnings).toEqual([expect.stringContaining('no experiment "unknown"')]);
  });
});

describe.each(TROUBLES)('through %s', (_, trouble) => {
  it('serves what it served, advances nothing, and recovers', async () => {
    const { ledger, pass, flags, heard } = await scene({ a: 'ADVANCE', b: 'ROLLBACK' }).start();
    ledger.trouble = trouble;
    await pass(120_000);
    expect([await flags('a'), await flags('b')]).toEqual([STAY, STOP]);
    expect(heard).toEqual(['stale', ['pricing/a/may-advance']]);

    ledger.trouble = undefined;
    await pass(30_000);
    expect([await flags('a'), await flags('b')]).toEqual([GO, STOP]);
    expect(heard.slice(-2)).toEqual(['ready', ['pricing/a/may-advance']]);
  });

  it('starts all the same, as STALE, and says why', async () => {
    const world = scene({ a: 'ROLLBACK' });
    world.ledger.trouble = trouble;
    const { client, ledger, pass, flags, warnings } = await world.start();
    expect(client.providerStatus).toBe('STALE');
    expect(await flags('a')).toEqual(STAY);
    await pass(20_000);
    expect(warnings).toContainEqual(expect.stringContaining('could not be read'));

    ledger.trouble = undefined;
    await pass(30_000);
    expect(client.providerStatus).toBe('READY');
    expect(await flags('a')).toEqual(STOP);
  });
});

describe('starting and closing', () => {
  it('leaves mayServe true and mayAdvance false while it starts', async () => {
    const world = scene({ a: 'ADVANCE' });
    const started = world.start();
    const { client } = world;
    expect(client.providerStatus).toBe('NOT_READY');
    expect(await mayServe(client, 'pricing', 'a')).toBe(true);
    expect(await mayAdvance(client, 'pricing', 'a')).toBe(false);
    await started;
    expect(await mayAdvance(client, 'pricing', 'a')).toBe(true);
  });

  it.each([['good health', undefined], ...TROUBLES])(
    'leaves no timer or stream when it is closed in %s',
    async (_, trouble) => {
      const { ledger, pass, time, requests, flags } = await scene({ a: 'ADVANCE' }).start();
      ledger.trouble = trouble;
      await pass(6000);
      await OpenFeature.close();
      await new Promise(setImmediate);

      expect(time.timers.size).toBe(0);
      expect(requests.findLast(({ field }) => field === 'events').signal.aborted).toBe(true);
      expect(await flags('a')).toEqual(STAY);
    },
  );

  it('can be closed while it starts', async () => {
    const world = scene({ a: 'ADVANCE' });
    world.ledger.trouble = SILENCE;
    world.time.after(100, () => void OpenFeature.close());
    await world.start();
    expect(world.time.elapsed).toBe(100);
    expect(world.time.timers.size).toBe(0);
    expect(world.warnings).toEqual([]);
  });

  it.each([
    { experiments: [] },
    { experiments: 'pricing' },
    { refreshEvery: 5 },
    { refreshEvery: '5s' },
  ])('refuses %j', (options) => {
    expect(() => scene({}, options)).toThrow(Object.keys(options)[0]);
  });
});
