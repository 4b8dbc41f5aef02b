import { type Channel, DeliveryError, type Message } from '../channels/channel.ts';
import { systemClock } from '../surroundings.ts';
import { tryToSend } from './try-to-send.ts';

const tryWith = (send: Channel['send'], clock = systemClock) =>
  tryToSend({ send }, () => ({}) as Message, clock);

test('of an error that a channel did not word itself, only the code is kept', async () => {
  const error = Object.assign(new Error('POST https://example.com/secret failed'), {
    code: 'EPIPE',
  });

  expect(await tryWith(() => Promise.reject(error))).toMatchObject({
    message: 'The channel threw EPIPE.',
    permanent: false,
  });
});

test('a failure is made one short line that the ledger will take, with a bounded pause', async () => {
  const error = new DeliveryError(`No.\r\n${'x'.repeat(1000)}`, { retryAfter: Infinity });
  const failure = await tryWith(() => Promise.reject(error));

  expect(failure!.message).toMatch(/^No\. x{295}$/);
  expect(failure!.retryAfter).toBe(3_600_000);
});

test('a channel that ignores its signal is left behind when its time is up', async () => {
  let told: AbortSignal | undefined;
  const hang: Channel['send'] = (_, signal) => new Promise(() => (told = signal));

  const failure = await tryWith(hang, { ...systemClock, sleep: () => Promise.resolve() });
  expect([failure!.message, told!.aborted]).toEqual(['No answer in time.', true]);
});
