import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { systemRuntime } from '../runtime.ts';
import { createDisk } from '../spool/disk.ts';
import { connect } from '../transport/connect.ts';
import { KeptRollbacks } from './kept-rollbacks.ts';

const KEY = 'a-secret-key';
let folder: string;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'runledger-flags-'))));
afterEach(() => rmSync(folder, { recursive: true }));

/** What one process has. All of them share the folder. */
const open = ({ now = 1000, experiment = 'pricing' } = {}) =>
  new KeptRollbacks(
    connect({ url: 'http://127.0.0.1:1', key: KEY }, { ...systemRuntime, now: () => now }),
    createDisk(folder),
    experiment,
  );

test('an older reading does not replace a newer one', async () => {
  await open().save({ cohorts: ['a'], readAt: 200 });
  await open().save({ cohorts: [], readAt: 100 });
  expect(await open().load()).toEqual(['a']);
});

test('the newest reading wins when several processes save at once', async () => {
  const times = [3, 8, 1, 6, 2, 7, 4, 5];
  await Promise.all(times.map((readAt) => open().save({ cohorts: [`c${readAt}`], readAt })));
  expect(await open().load()).toEqual(['c8']);

  await open().save({ cohorts: [], readAt: 9 });
  expect(readdirSync(folder)).toHaveLength(1);
});

test('a reading from before the clock was set back is replaced', async () => {
  await open({ now: 9000 }).save({ cohorts: ['old'], readAt: 9000 });
  await open().save({ cohorts: ['new'], readAt: 900 });
  expect(await open().load()).toEqual(['new']);
});

test('each experiment has its own file, which does not hold the key', async () => {
  await open().save({ cohorts: ['a'], readAt: 1 });
  await open({ experiment: 'other' }).save({ cohorts: ['b'], readAt: 2 });
  expect(await open().load()).toEqual(['a']);
  const stored = readdirSync(folder).map((name) => name + readFileSync(join(folder, name), 'utf8'));
  expect(stored).toEqual(Array(2).fill(expect.not.stringContaining(KEY)));
});
