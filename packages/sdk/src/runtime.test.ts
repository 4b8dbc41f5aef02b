import { jest } from '@jest/globals';
import { systemRuntime } from './runtime.ts';

const DAY = 86_400_000;

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a timer of 60 days fires after 60 days', () => {
  const fired = jest.fn();
  systemRuntime.after(60 * DAY, fired);
  jest.advanceTimersByTime(60 * DAY - 1);
  expect(fired).not.toHaveBeenCalled();
  jest.advanceTimersByTime(1);
  expect(fired).toHaveBeenCalledTimes(1);
});

test('an endless timer can be cancelled at any time', () => {
  const cancel = systemRuntime.after(Infinity, jest.fn());
  jest.advanceTimersByTime(100 * DAY);
  cancel();
  expect(jest.getTimerCount()).toBe(0);
});
