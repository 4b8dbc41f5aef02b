import { randomUUID } from 'node:crypto';
import { DeliveryError } from '../channels/channel.ts';
import { parseEndpoint } from '../channels/endpoint.ts';
import { post } from '../channels/post.ts';
import { createSigner } from '../channels/sign.ts';
import { type Target, type TargetContext, TargetError } from './target.ts';

export interface WebhookTargetOptions {
  readonly url: string;
  /** The signing key, in the same forms as for the webhook channel. */
  readonly secret: string;
}

/** Posts the whole wanted state in the Standard Webhooks format. A 2xx is the confirmation. */
export function webhookTarget({ url, secret }: WebhookTargetOptions): Target {
  const endpoint = parseEndpoint(url);
  const sign = createSigner(secret);

  async function send(type: string, data: object, context: TargetContext): Promise<void> {
    const { name: target, signal, fetch } = context;
    const timestamp = new Date().toISOString();
    const body = JSON.stringify({ type, timestamp, data: { target, ...data } });
    try {
      await post(endpoint, { body, headers: sign(`msg_${randomUUID()}`, body), signal, fetch });
    } catch (error) {
      throw error instanceof DeliveryError ? new TargetError(error.message, error) : error;
    }
  }

  return {
    description: 'Webhook',
    apply: ({ version, experiments }, context) =>
      send('target.state', { version, experiments }, context),
    check: (context) => send('target.test', {}, context),
  };
}
