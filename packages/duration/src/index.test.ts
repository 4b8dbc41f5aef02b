import fc from 'fast-check';
import { formatDuration, parseDuration } from './index.ts';

test.each([
  ['500ms', 500],
  ['90s', 90_000],
  ['1h30m', 5_400_000],
  ['1h 30m', 5_400_000],
  ['1H30M', 5_400_000],
  ['1 hour and 30 minutes', 5_400_000],
  ['1 hour, 30 mins', 5_400_000],
  ['1.5h', 5_400_000],
  ['.5s', 500],
  ['7 minutes', 420_000],
  ['7\u00a0min', 420_000],
  [' \t7m\r\n', 420_000],
  ['PT7M', 420_000],
  ['pt0,5s', 500],
  ['P1DT12H', 129_600_000],
  ['P1W', 604_800_000],
  ['0s', 0],
])('%j is %d ms', (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});

test.each([
  ['300', /needs a unit, as in 300s/],
  ['', /numbers with units/],
  ['1h30', /numbers with units/],
  ['1,500ms', /numbers with units/],
  ['01:30', /numbers with units/],
  ['1e3s', /not "e"/],
  ['PT', /numbers with units/],
  ['5 fortnights', /not "fortnights"/],
  ['-5m', /negative/],
  ['1 month', /no fixed length/],
  ['P1M', /no fixed length/],
  ['1M', /minutes or months/],
  ['9999w', /longest is 3650d/],
  ['1s'.repeat(51), /at most 100 characters/],
])('%j is refused with its cause', (text, cause) => {
  expect(() => parseDuration(text)).toThrow(cause);
});

test('every duration is read back from its spelling', () => {
  expect(formatDuration(5_400_500)).toBe('1h30m500ms');
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 3e11 }), (milliseconds) => {
      expect(parseDuration(formatDuration(milliseconds))).toBe(milliseconds);
    }),
    { seed: 1 },
  );
});
