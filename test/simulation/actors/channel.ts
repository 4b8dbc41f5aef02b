import { type Channel, DeliveryError } from '@runledger/watchdog';
import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';

export const AILMENTS = ['refuses', 'throttles', 'hangs', 'accepts without a word'] as const;

/** The far end of a channel, which every watchdog sends to. */
export class Receiver {
  private ailment: (typeof AILMENTS)[number] | undefined;
  private ailingUntil = 0;

  constructor(
    private readonly world: World,
    readonly name: string,
  ) {}

  ail(ailment: (typeof AILMENTS)[number], milliseconds: number) {
    [this.ailment, this.ailingUntil] = [ailment, this.world.now + milliseconds];
  }

  channelFrom({ sleep, dice }: Process): Channel {
    const { world, name } = this;
    return {
      concurrency: 4,
      send: async (message) => {
        await sleep(dice.between(5, 80));
        const ailment = !world.calm && world.now < this.ailingUntil ? this.ailment : undefined;
        if (ailment) world.strike(`channel ${ailment}`, name);
        if (ailment === 'hangs') await sleep(dice.between(2000, 12_000));
        if (ailment === 'throttles') throw new DeliveryError('429', { retryAfter: 2000 });
        if (ailment === 'refuses' || ailment === 'hangs') throw new DeliveryError('503');

        world.trace(() => `tells ${name} of ${message.type} ${message.thread}`);
        world.emit('received', name, message);
        if (ailment) throw new DeliveryError('The connection broke.');
        await sleep(dice.between(5, 80));
      },
    };
  }
}
