import { jest } from '@jest/globals';
import { MemoryDisk } from '../../test/memory-disk.ts';
import {
  broken,
  errorWith,
  KEY,
  never,
  network,
  ORIGIN,
  refusal,
  rejects,
  SILENCE,
  stubLedger,
  WINDOW,
} from '../../test/stub-ledger.ts';
import { LedgerUnavailableError } from '../errors.ts';
import { openLedger } from '../open-ledger.ts';
import { addresseeAt } from './addressee.ts';
import { labelsOf } from './kept-report.ts';
import { makeRoom } from './make-room.ts';
import { readSettings } from '../transport/read-settings.ts';

const HOUR = 3_600_000;
const NOTHING = { sent: 0, dropped: 0, left: 0, otherKeys: 0, otherLedgers: 0 };

let disk: MemoryDisk;
beforeEach(() => void (disk = new MemoryDisk()));

/** A process whose work takes a minute, and which never reaches the ledger. */
async function keep(job: any = 'backup', options = {}) {
  const worker = stubLedger({ '*': [broken] }, options, disk);
  await worker.report(job, () => worker.time.pass(60_000));
  return worker;
}

/** A process that begins an hour after the first one did. */
function next(script = {}, options = {}) {
  network.resetHandlers();
  const worker = stubLedger(script, options, disk);
  worker.time.elapsed = HOUR;
  return { ...worker, flush: (which?: object) => worker.time.until(worker.ledger.flush(which)) };
}

/** How long before it was sent the work started and finished. */
const agesOf = ({ times }: any) =>
  [times.startedAt, times.finishedAt].map((at) => Date.parse(times.sentAt) - Date.parse(at));
/** The work began after 4 s of waiting for the ledger. */
const TRUE_AGES = [HOUR, HOUR - 64_000];

describe('keeping', () => {
  test('a report that is answered at once never touches the disk', async () => {
    const write = jest.spyOn(disk, 'write');
    await stubLedger({}, {}, disk).report('backup', jest.fn());
    expect(write).not.toHaveBeenCalled();
  });

  test('a report is on disk while it is tried, and no longer once it is answered', async () => {
    const { report, time } = stubLedger({ completeRun: [SILENCE, {}] }, {}, disk);
    const meanwhile = time.pass(150).then(() => disk.files.size);
    expect(await report('backup', jest.fn())).toMatchObject({ recorded: true });
    expect([await meanwhile, disk.files.size]).toEqual([1, 0]);
  });

  test('a burst is on disk as soon as a try fails, but not because the ledger is a little slow', async () => {
    const script: any = { completeRun: [SILENCE] };
    const { ledger, time } = stubLedger(script, {}, disk);
    const burst = () =>
      Promise.all(Array.from({ length: 50 }, () => ledger.report('a', jest.fn())));
    const onDiskAfter = async (pause: number) => {
      const calls = burst();
      await time.until(time.pass(pause));
      const { size } = disk.files;
      script.completeRun = [{}];
      await time.until(calls);
      return size;
    };
    expect(await onDiskAfter(122)).toBe(5);
    script.completeRun = [broken];
    expect(await onDiskAfter(1)).toBe(50);
    expect(disk.files.size).toBe(0);
  });

  test('a kept report holds no key and no message, and leaves no timer', async () => {
    const { report, time, warnings } = stubLedger({ failRun: [broken] }, {}, disk);
    await expect(report('backup', rejects(errorWith({ code: 'E1' })))).rejects.toThrow('Jane');
    const all = [...disk.files].join();
    expect(all).toContain('"errorCode":"E1"');
    expect(all).not.toMatch(new RegExp(`${KEY}|Jane`));
    expect(warnings).toEqual([expect.stringContaining('It is kept in /state')]);
    expect(time.timers.size).toBe(0);
  });

  test.each([
    ['UNAUTHENTICATED', 1],
    ['FORBIDDEN', 1],
    ['NOT_FOUND', 0],
    ['CONFLICT', 0],
  ])('a report that is refused as %s leaves %i on disk', async (code, kept) => {
    await stubLedger({ '*': [refusal(code)] }, {}, disk).report('backup', jest.fn());
    expect(disk.files.size).toBe(kept);
  });

  test.each([
    ['is read-only', rejects(new Error('EROFS')), 'Nor could it be kept for later: EROFS'],
    ['hangs', never, 'still being written'],
  ])('a disk that %s gives a warning, in the usual time', async (_, trouble, warning) => {
    Object.assign(disk, { write: trouble, list: trouble });
    const { report, time, warnings } = stubLedger({ completeRun: [broken] }, {}, disk);
    let workedAt = NaN;
    const result = await report({ job: 'backup', once: true }, () => (workedAt = time.elapsed));
    expect(result).toMatchObject({ status: 'completed', recorded: false });
    expect(time.elapsed - workedAt).toBeLessThan(15_000);
    expect(warnings).toEqual([expect.stringContaining(warning)]);
  });

  test('a full folder loses the oldest of the job with most, and no file of anyone else', async () => {
    const nameOf = (at: number, job: string, bytes = 400) =>
      `${at}-${'0'.repeat(16)}-${'0'.repeat(8)}-${job.repeat(12)}-${bytes}-${'0'.repeat(16)}.json`;
    for (const name of ['notes.txt', nameOf(0, 'a')]) disk.files.set(name, '');
    for (let at = 1; at < 20_000; at++) disk.files.set(nameOf(at, 'b'), '');

    const { warnings } = await keep();
    expect(warnings).toContain('/state is full. Older reports dropped: 1.');
    const left = ['notes.txt', nameOf(0, 'a'), nameOf(1, 'b'), nameOf(2, 'b')];
    expect(left.map((name) => disk.files.has(name))).toEqual([true, true, false, true]);

    disk.files.clear();
    for (let at = 0; at < 70; at++) disk.files.set(nameOf(at, 'a', 2 ** 20), '');
    expect(await makeRoom(disk)).toBe(6);
  });
});

describe('sending', () => {
  test('the process that kept a report sends it when the ledger is back', async () => {
    const script: any = { completeRun: [broken] };
    const { report, linger, sent } = stubLedger(script, {}, disk);
    await report('backup', jest.fn());
    await linger();
    script.completeRun = [{}];
    await linger();
    expect(disk.files.size).toBe(0);
    expect(new Set(sent('completeRun').map(({ attemptKey }) => attemptKey)).size).toBe(1);
  });

  test('a start follows the kept reports of its job, and takes those of other jobs along', async () => {
    await keep('other');
    await keep('backup');
    const { report, requests } = next();
    await report({ job: 'backup', once: true }, jest.fn());
    const own = requests.filter(({ input }) => input.run.job === 'backup');
    expect(own.map(({ field }) => field)).toEqual(['completeRun', 'startRun', 'completeRun']);
    expect(disk.files.size).toBe(0);
  });

  test('guarded work does not start while a kept report of its job does not get through', async () => {
    await keep();
    const { report, fields, time } = next({ completeRun: [SILENCE] });
    const call = report({ job: 'backup', once: true, idempotent: true }, jest.fn());
    await expect(call).rejects.toThrow(LedgerUnavailableError);
    expect(fields()).not.toContain('startRun');
    expect(time.elapsed - HOUR).toBeLessThan(15_000);
  });

  test.each([
    ['backup', 4000],
    ['other', 0],
  ])('a kept report of %s that hangs delays plain work by %i ms', async (job, delay) => {
    await keep(job);
    const { report, time } = next({ completeRun: [SILENCE] });
    expect(await report('backup', () => time.elapsed - HOUR)).toMatchObject({ value: delay });
    expect(time.timers.size).toBe(0);
  });

  test('kept reports share a request, oldest first', async () => {
    const { report } = stubLedger({ '*': [broken] }, {}, disk);
    for (const job of ['c', 'a', 'b']) await report(job, jest.fn());
    const { flush, sent, sizes } = next();
    expect(await flush()).toMatchObject({ ...NOTHING, sent: 3 });
    expect(sent('completeRun').map(({ run }) => run.job)).toEqual(['c', 'a', 'b']);
    expect(sizes).toEqual([3]);
  });

  test('a damaged file and a report that is refused for good are dropped aloud, and alone', async () => {
    for (const job of ['damaged', 'refused', 'good']) await keep(job);
    const [name, text] = [...disk.files][0]!;
    disk.files.set(name, text.replace('damaged', 'dameged'));
    const completeRun = [({ run }: any) => (run.job === 'refused' ? refusal('NOT_FOUND') : {})];
    const { flush, warnings } = next({ completeRun });
    expect(await flush()).toMatchObject({ ...NOTHING, sent: 1, dropped: 2 });
    expect(warnings).toEqual([expect.stringMatching(/damaged/), expect.stringMatching(/^refused/)]);
    expect(disk.files.size).toBe(0);
  });

  test('a report that cannot be removed is sent once by each process', async () => {
    await keep();
    disk.remove = rejects(new Error('EROFS'));
    const { report, sent } = next();
    await report('backup', jest.fn());
    await report('backup', jest.fn());
    expect(sent('completeRun')).toHaveLength(3);
  });
});

describe('times', () => {
  test.each([0, -24 * HOUR, 24 * HOUR])('are true after the clock jumps by %i ms', async (skew) => {
    await keep();
    const { flush, time, sent } = next();
    time.skew = skew;
    await flush();
    expect(agesOf(sent('completeRun')[0])).toEqual(TRUE_AGES);
  });

  test.each([
    ['is right', 0],
    ['has gone back', -24 * HOUR],
  ])('are true after a reboot, if the clock %s', async (_, skew) => {
    await keep();
    const now = new Date(Date.parse(WINDOW) + HOUR).toISOString();
    const { runtime, settings, time, sent } = next({ now: [now] });
    time.skew = skew;
    const boot = () => ({ id: 'second', uptime: 9 * HOUR });
    await time.until(openLedger(settings, { ...runtime, boot }).flush());
    expect(agesOf(sent('completeRun')[0])).toEqual(TRUE_AGES);
  });
});

describe('addressees', () => {
  test('a report goes to no other URL', async () => {
    await keep();
    const { flush, report, sent } = next({}, { url: `${ORIGIN}/staging` });
    await report('backup', jest.fn());
    expect(await flush({ anyKey: true })).toMatchObject({ ...NOTHING, otherLedgers: 1 });
    expect(sent('completeRun')).toHaveLength(1);
  });

  test.each(['FORBIDDEN', 'UNAUTHENTICATED'])(
    'a key that is %s leaves it for the next',
    async (code) => {
      await keep();
      const { report, flush } = next({ '*': [refusal(code)] }, { key: 'limited' });
      await expect(report({ job: 'backup', once: true }, jest.fn())).rejects.toMatchObject({
        code,
      });
      await flush().catch(() => undefined);
      expect(await next({}, { key: 'new' }).flush()).toMatchObject({ ...NOTHING, sent: 1 });
    },
  );

  test.each(['localhost', '127.0.0.1', '[::1]'])(
    'at %s, it takes the same key too',
    async (host) => {
      const url = `http://${host}:1`;
      await keep('backup', { url, fetch: rejects(new Error()) });
      const [label] = labelsOf(await disk.list());
      const addressees = [KEY, 'other', ''].map((key) =>
        addresseeAt(readSettings({ url, key }))(label!),
      );
      expect(addressees).toEqual(['this ledger', 'unsure', 'unsure']);
    },
  );
});

describe('an inline definition that never arrived', () => {
  const JOB = { job: 'backup', every: '1h', grace: '5m' };
  const now = [new Date(Date.parse(WINDOW) + HOUR).toISOString()];
  const definedAt = (offset: number, more = {}) => {
    const createdAt = new Date(Date.parse(WINDOW) + offset).toISOString();
    return { now, job: [{ versions: { edges: [{ node: { createdAt } }] }, ...more }] };
  };

  test.each([
    ['is unknown', { job: [null] }, ['job', 'defineJob', 'completeRun']],
    ['was defined before the work', definedAt(-1000), ['job', 'defineJob', 'completeRun']],
    ['was defined since', definedAt(1000), ['job', 'completeRun']],
    ['was removed since', definedAt(-1000, { removedAt: now[0] }), ['job', 'completeRun']],
  ])('is sent or not as befits a job that %s', async (_, script, expected) => {
    await keep(JOB);
    const { flush, fields } = next(script);
    await flush();
    expect(fields()).toEqual(expected);
  });

  test('gives way to that of the next call', async () => {
    await keep(JOB);
    const { report, sent } = next(definedAt(-1000));
    await report({ ...JOB, grace: '9m' }, jest.fn());
    expect(sent('defineJob')).toMatchObject([{ grace: '9m' }]);
  });

  test.each(['UNAUTHENTICATED', 'FORBIDDEN'])(
    'because its key was %s is sent under the next',
    async (code) => {
      await stubLedger({ '*': [refusal(code)] }, {}, disk).report(JOB, jest.fn());
      const { flush, fields } = next({ job: [null] }, { key: 'new' });
      await flush();
      expect(fields()).toEqual(['job', 'defineJob', 'completeRun']);
    },
  );

  test('keeps its report on disk if this key may not define the job', async () => {
    await keep(JOB);
    const script = { job: [null], defineJob: [refusal('FORBIDDEN')], '*': [refusal('NOT_FOUND')] };
    expect(await next(script).flush()).toMatchObject({ ...NOTHING, left: 1 });
    expect(disk.files.size).toBe(1);
  });
});
