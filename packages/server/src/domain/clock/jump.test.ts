import { parseDuration } from '@runledger/duration';
import { type ClockJump, explainStep, isContradicted, lengthOfJump } from './jump.ts';

const START = Date.UTC(2026, 5, 1);

/**
 * Explains a step back after a history such as `'jump 1d, run 1h'`. A `jump` is seen by a running
 * server, and a `restart` is found at start-up.
 */
function explain(history: string, step: string, atStartup = false) {
  const jumps: ClockJump[] = [];
  let time = START;
  for (const [kind, length = ''] of history.split(', ').map((part) => part.split(' '))) {
    const startedAt = time;
    time += parseDuration(length);
    if (kind !== 'run')
      jumps.push({ startedAt, endedAt: time, afterEvent: 0, sudden: kind === 'jump' });
  }
  return explainStep(jumps, { ledgerTime: time, clock: time - parseDuration(step), atStartup });
}

test.each([
  ['jump 1d, run 5s', '1d', true, { '1d': '1d' }],
  ['jump 30s, run 1h', '30s', true, { '30s': '30s' }],
  ['jump 30s, run 1h', '31s', true, { '30s': '30s' }],
  ['jump 3650d, run 1h, restart 20s, run 1m', '3650d', true, { '3650d': '3650d' }],
  ['jump 1d, run 1m', '1h', false, { '1d': '1h' }],
  ['restart 10h, run 20s', '2h', false, { '10h': '2h' }],
  ['restart 61m, run 2h', '1h', false, { '61m': '1h' }],
  ['jump 1h, run 1m, restart 20s, jump 2h, run 1m', '3h', false, { '2h': '2h', '1h': '1h' }],
])('after "%s", a step back of %s is explained', (history, step, certain, errors) => {
  const explanation = explain(history, step);
  expect(explanation?.certain).toBe(certain);
  expect(explanation?.errors.map(({ jump, errorMs }) => [lengthOfJump(jump), errorMs])).toEqual(
    Object.entries(errors).map((pair) => pair.map(parseDuration)),
  );
});

test.each([
  ['run 1d', '1h'],
  ['restart 30m, run 1m', '1h'],
  ['jump 1d, run 1m', '2d'],
  ['restart 8h, run 2h', '1h'],
  ['jump 1h, run 8d', '1h'],
])('after "%s", a step back of %s is not explained', (history, step) => {
  expect(explain(history, step)).toBeUndefined();
});

test('a step that is found at start-up takes its length from the jump', () => {
  const day = parseDuration('1d');
  expect(explain('jump 1d, run 1h', '23h', true)).toMatchObject({
    errors: [{ errorMs: day }],
    aheadByMs: day,
  });
});

test.each([
  ['restart 8h, run 1m', { heardAt: START + 1, lagMs: 0 }, true],
  ['restart 8h, run 1m', { heardAt: START + 1, lagMs: parseDuration('1h') }, false],
  ['restart 8h, run 1m', { heardAt: START, lagMs: 0 }, false],
  ['restart 8h, run 1m', null, false],
  ['jump 1h, run 1m', { heardAt: START + 1, lagMs: 0 }, false],
])('after "%s" and a step back of 1h, the worker %j contradicts it: %s', (history, worker, is) => {
  expect(isContradicted(explain(history, '1h')!, worker)).toBe(is);
});
