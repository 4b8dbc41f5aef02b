import { jest } from '@jest/globals';
import { startHangTimer } from './hang-timer.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

describe('the hang timer', () => {
  it('allows a minute for start-up, and then fires once', () => {
    const onHang = jest.fn();
    startHangTimer(onHang);

    jest.advanceTimersByTime(59_000);
    expect(onHang).not.toHaveBeenCalled();
    jest.advanceTimersByTime(600_000);
    expect(onHang).toHaveBeenCalledTimes(1);
  });

  it('tolerates requests that each time out, and fires after 15 seconds of silence', () => {
    const onHang = jest.fn();
    const timer = startHangTimer(onHang);

    for (let request = 0; request < 20; request++) {
      timer.reset();
      jest.advanceTimersByTime(11_000);
    }
    expect(onHang).not.toHaveBeenCalled();
    jest.advanceTimersByTime(4000);
    expect(onHang).toHaveBeenCalledTimes(1);
  });
});
