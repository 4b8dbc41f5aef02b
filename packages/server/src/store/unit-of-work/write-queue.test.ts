import { WriteQueue } from './write-queue.ts';

/** Each letter is a write that arrived at time 0. Lower case is from a limited key of that name. */
function queueOf(letters: string) {
  const queue = new WriteQueue<any>();
  const add = (more: string, queuedAt: number) => {
    for (const name of more)
      queue.add({ name, queuedAt, jobs: /[a-z]/.test(name) ? [name] : null });
  };
  add(letters, 0);
  const orderAt = (now: number) =>
    queue
      .peek(100, now)
      .map(({ name }) => name)
      .join('');
  return { queue, add, orderAt };
}

it.each([
  ['aaAbB', 750, 'aaAbB'],
  ['aaaAbB', 751, 'AbBaaa'],
  ['aAAB', 751, 'aAAB'],
])('the writes %s are taken at %i ms as %s', (letters, now, order) => {
  expect(queueOf(letters).orderAt(now)).toBe(order);
});

it("a key's reports stay deferred, and in order, until none is left", () => {
  const { queue, add, orderAt } = queueOf('aaa');
  expect(orderAt(1000)).toBe('aaa');
  add('aA', 1000);
  expect(orderAt(1000)).toBe('Aaaaa');
  expect(queue.waits).toEqual([
    { jobs: null, since: 1000 },
    { jobs: ['a'], since: 0 },
  ]);

  queue.remove(5);
  expect(orderAt(1000)).toBe('');
  add('aA', 1000);
  expect(orderAt(1000)).toBe('aA');
});

it('a second busy key is deferred next', () => {
  const { orderAt } = queueOf('aaabbA');
  expect([orderAt(1000), orderAt(1000)]).toEqual(['bbAaaa', 'Abbaaa']);
});
