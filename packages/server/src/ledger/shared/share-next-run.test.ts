import { setImmediate } from 'node:timers/promises';
import { shareNextRun } from './share-next-run.ts';

interface Run {
  inputs: number[];
  resolve: (result: string) => void;
  reject: (error: Error) => void;
}

function setUp() {
  const share = shareNextRun<number, string>();
  const runs: Run[] = [];
  const call = (input = 0, key = 'key') =>
    share(
      key,
      input,
      ([...inputs]) => new Promise((resolve, reject) => runs.push({ inputs, resolve, reject })),
    );
  return { runs, call };
}

const settle = () => setImmediate().then(() => setImmediate());

test('callers that arrive during a run share the next one, and never get the earlier result', async () => {
  const { runs, call } = setUp();
  const first = call(1);
  await settle();
  const later = Promise.all([call(2), call(3), call(2)]);
  await settle();
  expect(runs).toHaveLength(1);

  runs[0]!.resolve('old');
  expect(await first).toBe('old');
  await settle();
  runs[1]!.resolve('new');
  expect(await later).toEqual(['new', 'new', 'new']);
  expect(runs.map(({ inputs }) => inputs)).toEqual([[1], [2, 3]]);
});

test('a run that fails stops neither the next run nor that of another key', async () => {
  const { runs, call } = setUp();
  const failing = call();
  await settle();
  const [next, other] = [call(), call(0, 'other')];
  await settle();
  runs[1]!.resolve('other');
  expect(await other).toBe('other');

  runs[0]!.reject(new Error('broken'));
  await expect(failing).rejects.toThrow('broken');
  await settle();
  runs[2]!.resolve('next');
  expect(await next).toBe('next');
});
