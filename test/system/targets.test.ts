import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { temporaryFolder } from '@runledger/test-support/databases';
import { watchInProcess } from '@runledger/test-support/in-process-watchdog';
import { startReceiver } from '@runledger/test-support/receivers';
import { defineRewards } from '@runledger/test-support/rollout';
import {
  enforcementOfHolds,
  listTargets,
  openLedgerForTarget,
  registerTarget,
} from '@runledger/test-support/targets';
import { until } from '@runledger/test-support/until';
import { type Message, type Target, type WantedState, webhookTarget } from '@runledger/watchdog';
import { Webhook } from 'standardwebhooks';
import { announceTargets } from '../../packages/server/src/ledger/targets/announce-targets.ts';

const SECRET = `whsec_${btoa('a-secret-for-the-target')}`;

const serving = (target: Target, name = 'flags') => ({ name, experiments: ['loot'], target });

function chatChannel() {
  const messages: Message[] = [];
  const channel = { send: (message: Message) => Promise.resolve(void messages.push(message)) };
  const types = ['incident.opened', 'cohort.rolled_back', 'cohort.resumed'] as const;
  return {
    channels: [{ name: 'chat', channel, routes: [{ types }] }],
    titles: () => messages.map(({ title }) => title),
    nth: (nth: number) => until(() => messages[nth - 1]),
  };
}

function memoryTarget() {
  const memory = {
    off: [] as readonly string[],
    writes: [] as (readonly string[])[],
    beforeRead: (): unknown => undefined,
    async read() {
      await memory.beforeRead();
      return { off: memory.off };
    },
    apply({ cohorts }: WantedState) {
      memory.writes.push((memory.off = cohorts));
      return Promise.resolve();
    },
  };
  return memory;
}

describe('a webhook target', () => {
  it('shows a refused rollback as pending, and never applies it after the resume', async () => {
    let status = 200;
    const accepted: any[] = [];
    const receiver = await startReceiver((response, nth) => {
      const { raw, headers } = receiver.requests[nth - 1]!;
      if (status === 200) accepted.push(new Webhook(SECRET).verify(raw, headers));
      response.writeHead(status).end();
    });
    const [ledger, chat] = [await openLedgerForTarget(), chatChannel()];
    const target = webhookTarget({ url: receiver.url, secret: SECRET });
    watchInProcess(ledger, { targets: [serving(target)], channels: chat.channels });
    await ledger.untilState('APPLIED');

    status = 503;
    await ledger.rollBack('loot', 'a');
    await ledger.untilState('FAILING');
    await chat.nth(1);
    expect(await enforcementOfHolds(ledger)).toMatchObject({
      a: [{ state: 'FAILING', lastError: 'The receiver answered 503 Service Unavailable.' }],
    });
    await ledger.skip(60);
    await announceTargets(ledger.internals());
    await chat.nth(2);

    await ledger.resume('loot', 'a');
    await chat.nth(3);
    const rolledBackIn = ({ data }: any) => data.experiments[0].rolledBack;
    await until(() => rolledBackIn(receiver.requests.at(-1)!.body).length === 0);
    status = 200;
    await until(async () => {
      await ledger.skip(1);
      return (await ledger.target()).state === 'APPLIED';
    });
    await chat.nth(4);

    expect(chat.titles()).toEqual([
      'loot: a is rolled back; rollback pending in flags',
      'loot: flags has not confirmed 1 rollback after 1m',
      'loot: a is resumed; resume pending in flags',
      expect.stringMatching(/^loot: flags has caught up, after /),
    ]);
    expect(accepted.flatMap(rolledBackIn)).toEqual([]);
    expect(accepted.at(-1)).toMatchObject({
      type: 'target.state',
      data: { target: 'flags', experiments: [{ name: 'loot', rolledBack: [] }] },
    });
    const versions = receiver.requests.map(({ body }) => body.data.version);
    expect([...new Set(versions)].sort((a, b) => a - b)).toEqual(versions);
  });

  it('is still sent a rollback after its experiment is mistyped', async () => {
    const [ledger, receiver] = [await openLedgerForTarget(), await startReceiver()];
    await ledger.define({ name: 'billing', grace: '1d', experiment: 'other' });
    await registerTarget(ledger);
    await ledger.rollBack('loot', 'a');

    const target = webhookTarget({ url: receiver.url, secret: SECRET });
    const { logs } = watchInProcess(ledger, {
      targets: [{ ...serving(target), experiments: ['lot', 'other'] }],
    });
    const warning = await until(() => logs('target keeps rollbacks of unlisted experiments')[0]);
    expect(warning.experiments).toEqual(['loot']);
    expect(receiver.requests[0]!.body.data.experiments).toContainEqual({
      name: 'loot',
      rolledBack: ['a'],
    });
  });
});

describe('a target of your own', () => {
  it('works as the docs show it', async () => {
    const folder = temporaryFolder();
    const [, code] = /```js\n(\/\/ file-target\.js[^]*?)```/.exec(
      readFileSync('docs/targets.md', 'utf8'),
    )!;
    writeFileSync(join(folder, 'file-target.mjs'), code!);
    const { fileTarget } = await import(pathToFileURL(join(folder, 'file-target.mjs')).href);
    const file = join(folder, 'off.json');
    writeFileSync(file, '[]');

    const ledger = await openLedgerForTarget();
    watchInProcess(ledger, { targets: [serving(fileTarget(file))] });
    await ledger.rollBack('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(readFileSync(file, 'utf8')).toBe('["a"]');
    await ledger.resume('loot', 'a');
    await ledger.untilState('APPLIED');
    expect(readFileSync(file, 'utf8')).toBe('[]');
  });

  it("is named in an incident's message until it confirms, even when its watchdog is dead", async () => {
    const [ledger, chat] = [await openLedgerForTarget(), chatChannel()];
    const owner = watchInProcess(ledger, { targets: [serving(memoryTarget())] });
    await ledger.untilState('APPLIED');
    await owner.stop();

    await defineRewards(ledger, { name: 'drops' });
    await ledger.advanceTo('12:02');
    watchInProcess(ledger, { channels: [{ ...chat.channels[0]!, routes: undefined }] });
    expect((await chat.nth(1)).title).toMatch(/\(rolled back\); rollback pending in flags$/);
    await ledger.skip(60);
    await announceTargets(ledger.internals());
    expect((await chat.nth(2)).lines).toContain(
      'No running watchdog has this target in its configuration.',
    );
  });

  it('is not given a rollback that was resumed during a slow reading', async () => {
    const [ledger, memory] = [await openLedgerForTarget(), memoryTarget()];
    await ledger.rollBack('loot', 'a');
    memory.beforeRead = () => ledger.resume('loot', 'a');
    watchInProcess(ledger, { targets: [serving(memory)] });
    await ledger.untilState('APPLIED');
    expect(memory.writes.flat()).toEqual([]);
  });

  it('has a write that timed out and landed late undone within five seconds', async () => {
    const [ledger, memory] = [await openLedgerForTarget(), memoryTarget()];
    let late: WantedState | undefined;
    const apply = (wanted: WantedState) =>
      late ? memory.apply(wanted) : new Promise<void>(() => (late = wanted));
    await ledger.rollBack('loot', 'a');
    watchInProcess(ledger, { targets: [serving({ read: () => memory.read(), apply })] });
    const rollback = await until(() => late);
    await ledger.resume('loot', 'a');
    await ledger.confirmAfter(20);

    await memory.apply(rollback);
    await ledger.confirmAfter(5);
    expect(memory.writes).toEqual([['a'], []]);
  });

  it('is left as it is while the ledger cannot be read', async () => {
    const [ledger, memory] = [await openLedgerForTarget(), memoryTarget()];
    await ledger.rollBack('loot', 'a');
    let isCutOff = false;
    let refused = 0;
    const flaky: typeof fetch = (url, init) => {
      if (!isCutOff) return fetch(url, init);
      if ((init?.body as string).includes('RefreshTargetLease')) refused++;
      return Promise.resolve(new Response('', { status: 502 }));
    };
    memory.off = ['a', 'b'];
    memory.beforeRead = () => (isCutOff = refused === 0);
    watchInProcess(ledger, { targets: [serving(memory)], fetch: flaky });
    await until(() => refused > 0);
    isCutOff = false;
    expect((await ledger.untilState('FAILING')).lastError).toMatch(/nothing was changed/);
    expect(memory.writes).toEqual([]);

    await ledger.confirmAfter(1);
    expect(memory.off).toEqual(['a']);
  });

  it('keeps its secrets, and delays no other target, when it throws or hangs', async () => {
    const [ledger, memory] = [await openLedgerForTarget(), memoryTarget()];
    const leaky = { apply: () => Promise.reject(new TypeError('https://user:hunter2@flags.test')) };
    const hung = { apply: () => new Promise<void>(() => undefined) };
    const targets = [serving(hung, 'hung'), serving(leaky, 'leaky'), serving(memory, 'works')];
    await ledger.rollBack('loot', 'a');
    const watchdog = watchInProcess(ledger, { targets });

    const states = async () => (await listTargets(ledger)).map(({ state }) => state).join();
    await until(async () => (await states()) === 'PENDING,FAILING,APPLIED');
    expect((await listTargets(ledger))[1].lastError).toBe('The target threw TypeError.');
    await watchdog.stop();
    expect(JSON.stringify(watchdog.lines)).not.toContain('hunter2');
  });

  it('is not touched by a watchdog whose key covers none of its jobs, which keeps running', async () => {
    const [ledger, memory] = [await openLedgerForTarget(), memoryTarget()];
    await ledger.rollBack('loot', 'a');
    memory.off = ['a'];
    const { key } = await ledger.withKey('WATCHDOG', ['billing']);
    const watchdog = watchInProcess(ledger, { key, targets: [serving(memory)] });
    await until(() => watchdog.logs('watching')[0]);
    await watchdog.stop();
    expect(watchdog.logs('ledger refuses this target')).toMatchObject([
      { target: 'flags', cause: expect.stringMatching(/must cover a job in each experiment/) },
    ]);
    expect(memory.writes).toEqual([]);
  });
});
