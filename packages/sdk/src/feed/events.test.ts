import { ending, next, take } from '../../test/event-stream.ts';
import { broken, stubLedger } from '../../test/stub-ledger.ts';

const event = (cursor: string) => next({ data: { events: { cursor } } });

test('events keep their filter, and resume from the last cursor after a break', async () => {
  const { ledger, time, sent } = stubLedger({
    events: [ending(event('8')), broken, ending(event('9'))],
  });
  const filter = { types: ['INCIDENT_OPENED'] as const, job: 'backup', experiment: 'pricing' };

  expect(await time.until(take(2, ledger.events(filter)))).toEqual(['8', '9']);
  expect(sent('events')).toEqual(['7', '8', '8'].map((after) => ({ filter, after })));
});

test('without a filter every event is asked for, from the cursor that is given', async () => {
  const { ledger, time, sent } = stubLedger({ events: [ending(event('4'))] });
  await time.until(take(1, ledger.events({ after: '3' })));
  expect(sent('events')).toEqual([{ filter: {}, after: '3' }]);
});
