import { evidenceAfter } from '../../../test/helpers/sample-evidence.ts';
import { describeRunChange } from './run-change.ts';

function meaningOf(steps: string, last: string) {
  const before = evidenceAfter(steps);
  const { recovery, failure } = describeRunChange(
    before,
    evidenceAfter(steps ? `${steps}, ${last}` : last),
  );
  return failure?.errorCode ?? (recovery ? 'a recovery' : 'nothing');
}

test.each([
  ['', 'start a', 'nothing'],
  ['', 'succeed a', 'a recovery'],
  ['', 'skip a', 'a recovery'],
  ['skip a', 'elsewhere b', 'nothing'],
  ['', 'elsewhere a', 'nothing'],
  ['start a', 'skip b', 'nothing'],
  ['fail a', 'skip b', 'nothing'],

  ['', 'fail a', 'BROKEN'],
  ['', 'fail a willRetry', 'nothing'],
  ['', 'timeOut a', 'TIMEOUT'],
  ['', 'fallShort a', 'INCOMPLETE'],
  ['start a guarded', 'lapse', 'LEASE_EXPIRED'],
  ['start a', 'lapse', 'nothing'],
  ['start a guarded, lapse', 'resolve undone', 'nothing'],
  ['start a guarded, timeOut a willRetry, resolve undone', 'fallShort a', 'INCOMPLETE'],
  ['start a, start b', 'fail a', 'nothing'],
  ['start a, start b, fail a', 'skip b', 'BROKEN'],
  ['start a, start b, fail a', 'elsewhere b', 'BROKEN'],

  ['succeed a', 'fail b willRetry', 'BROKEN'],
  ['succeed a, start b', 'lapse', 'LEASE_EXPIRED'],
  ['succeed a', 'fail b delayed', 'nothing'],
  ['start a, start b, succeed b', 'lapse', 'nothing'],
  ['succeed a, fail b', 'succeed c', 'a recovery'],
  ['fail a', 'succeed b delayed', 'BROKEN'],
  ['start a guarded, lapse, resolve committed', 'fallShort a', 'INCOMPLETE'],
  ['start a guarded, lapse, resolve committed', 'succeed a', 'nothing'],
  ['start a guarded, lapse, resolve committed, fallShort a', 'timeOut a', 'nothing'],
  ['start a, lapse, resolve committed, succeed b', 'fallShort a', 'nothing'],
  ['succeed a', 'fallShort a', 'nothing'],
  ['start a guarded, succeed a', 'succeed b', 'APPLIED_TWICE'],
  ['skip a, deadline, start b', 'lapse', 'LEASE_EXPIRED'],
])('after "%s", "%s" means %s', (steps, last, meaning) => {
  expect(meaningOf(steps, last)).toBe(meaning);
});
