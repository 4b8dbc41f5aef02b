import { setImmediate } from 'node:timers/promises';
import { shareNextRun } from './share-next-run.ts';

function setUp() {
  const share = shareNextRun<string>();
  const runs: { resolve: (result: string) => void; reject: (error: Error) => void }[] = [];
  const call = (key = 'key') =>
    share(key, () => new Promise((resolve, reject) => runs.push({ resolve, reject })));
  return { runs, call };
}

test('callers that arrive during a run share the next one, and never get the earlier result', async () => {
  const { runs, call } = setUp();
  const first = call();
  await setImmediate();
  const later = Promise.all([call(), call()]);
  await setImmediate();
  expect(runs).toHaveLength(1);

  runs[0]!.resolve('old');
  expect(await first).toEqual({ result: 'old', callers: 1 });
  await setImmediate();
  runs[1]!.resolve('new');
  expect(await later).toEqual(Array(2).fill({ result: 'new', callers: 2 }));
});

test('a run that fails stops neither the next run nor that of another key', async () => {
  const { runs, call } = setUp();
  const failing = call();
  await setImmediate();
  const [next, other] = [call(), call('other')];
  await setImmediate();
  runs[1]!.resolve('other');
  expect((await other).result).toBe('other');

  runs[0]!.reject(new Error('broken'));
  await expect(failing).rejects.toThrow('broken');
  await setImmediate();
  runs[2]!.resolve('next');
  expect((await next).result).toBe('next');
});
