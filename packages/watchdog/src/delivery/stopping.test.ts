import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { Channel } from '../channels/channel.ts';
import { Alarm } from './alarm.ts';
import { Courier } from './courier.ts';

const CUT_SHORT = [['warn', 'delivery cut short by the stop']];

/** The watchdog is stopped while its channel waits for an answer. Only a stop ends a pause. */
function scene() {
  const stop = new AbortController();
  const lines: string[][] = [];
  const write = (level: string) => (_: object, message: string) => lines.push([level, message]);
  const channel: Channel = {
    async send(_, signal) {
      await setImmediate();
      const abandoned = once(signal, 'abort');
      stop.abort();
      await abandoned;
      throw new Error('Aborted.');
    },
  };
  const clock = {
    monotonic: () => 0,
    async sleep(_: number, signal: AbortSignal) {
      if (!stop.signal.aborted && !signal.aborted) await once(signal, 'abort');
    },
  };
  const log = { info: write('info'), warn: write('warn'), error: write('error') };
  const around = { clock, log, site: 'http://ledger.test' };
  return { channels: [{ name: 'slow', channel }], around, signal: stop.signal, lines };
}

describe('a stop does not blame the receiver', () => {
  it('for a notification that it cuts short', async () => {
    const { channels, around, signal, lines } = scene();
    const cohort = { experiment: 'loot', cohort: 'b', reason: 'Refunds.', actor: null };
    const notification = { id: 'msg_1', type: 'cohort.frozen', cohort };
    const leaseDeliveries = [{ id: '1', channel: 'slow', tries: 1, notification }];
    const ledger: any = { request: () => Promise.resolve({ leaseDeliveries }) };

    await new Courier(ledger, channels, around).run(signal);
    expect(lines).toEqual(CUT_SHORT);
  });

  it('for an alarm that it cuts short', async () => {
    const { channels, around, signal, lines } = scene();

    new Alarm(channels, around, signal).passFailed(-10_000, 'No answer.');
    await once(signal, 'abort');
    await setImmediate();
    expect(lines).toEqual(CUT_SHORT);
  });
});
