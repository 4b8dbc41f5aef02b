import { HttpResponse } from 'msw';
import { COMPLETE, ending, errors, next, open, take } from '../../test/event-stream.ts';
import { broken, SILENCE, status, stubLedger } from '../../test/stub-ledger.ts';

const event = (cursor: string) =>
  next({ data: { overdueRuns: { cursor, run: {}, decision: {} } } });

test('the feed starts at the latest cursor, and resumes after every kind of break', async () => {
  const { ledger, time, sent } = stubLedger({
    latestCursor: [broken, undefined],
    overdueRuns: [
      ending(''),
      ending(event('8') + event('9') + COMPLETE),
      broken,
      status(502),
      SILENCE,
      ending(next(errors('UNAVAILABLE'))),
      ending(event('10').slice(0, 30)),
      open((send) => send(event('10') + event('11'))),
      ending(event('12')),
    ],
  });
  const cursors = await time.until(take(5, ledger.overdueRuns({ job: 'backup' })));
  expect(cursors).toEqual(['8', '9', '10', '11', '12']);
  expect(
    sent('overdueRuns')
      .map(({ after }) => after)
      .join(),
  ).toBe('7,7,9,9,9,9,9,9,11');
  expect(sent('overdueRuns')[0].job).toBe('backup');
});

test('keep-alives hold a quiet connection open, and leaving the loop closes it', async () => {
  const stream = open((send) => {
    for (let beat = 1; beat < 10; beat++) time.after(beat * 12_000, () => send(':\n\n'));
    time.after(120_000, () => send(event('4')));
  });
  const { ledger, time, requests } = stubLedger({ overdueRuns: [stream] });
  expect(await time.until(take(1, ledger.overdueRuns({ after: '3' })))).toEqual(['4']);
  expect(requests).toMatchObject([{ input: { after: '3' }, signal: { aborted: true } }]);
  await new Promise(setImmediate);
  expect(time.timers.size).toBe(0);
});

test('a slow reader loses nothing', async () => {
  const { ledger, time } = stubLedger({
    overdueRuns: [ending(event('8') + event('9')), ending(event('10'))],
  });
  const feed = ledger.overdueRuns();
  await time.until(feed.next());
  await time.until(time.pass(600_000));
  expect(await time.until(take(2, feed))).toEqual(['9', '10']);
});

test.each([
  ['CURSOR_EXPIRED', ending(next(errors('CURSOR_EXPIRED')) + COMPLETE)],
  ['FORBIDDEN', () => HttpResponse.json(errors('FORBIDDEN'))],
  ['UNAUTHENTICATED', () => HttpResponse.json(errors('UNAUTHENTICATED'), { status: 401 })],
  ['UNAUTHENTICATED', ending(next(errors('UNAUTHENTICATED')), 401)],
])('%s is thrown', async (code, answer) => {
  const { ledger, time } = stubLedger({ overdueRuns: [answer] });
  const taken = time.until(take(1, ledger.overdueRuns()));
  await expect(taken).rejects.toMatchObject({ name: 'LedgerRefusedError', code });
});

test.each([
  ['connecting', SILENCE],
  ['listening', open((send) => send(':\n\n'))],
  ['waiting to reconnect', broken],
])('aborting while %s ends the loop and closes everything', async (_, answer) => {
  const { ledger, time, requests } = stubLedger({ overdueRuns: [answer] });
  const stop = new AbortController();
  time.after(100, () => stop.abort());
  expect(await time.until(take(1, ledger.overdueRuns({ signal: stop.signal })))).toEqual([]);
  expect(requests.at(-1).signal.aborted).toBe(true);
  expect(time.timers.size).toBe(0);
});

test('a long interruption is one warning', async () => {
  const overdueRuns = [...Array.from({ length: 9 }, () => broken), ending(event('8'))];
  const { ledger, time, warnings } = stubLedger({ overdueRuns });
  await time.until(take(1, ledger.overdueRuns()));
  expect(warnings).toHaveLength(1);
});
