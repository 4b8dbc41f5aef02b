import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';

const MAX_BYTES = 64 * 1024;

async function* bounded(request: IncomingMessage): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw new RangeError('The body is too large.');
    yield chunk;
  }
}

/** A small body, or undefined if there is none that is JSON. */
export const readJson = (request: IncomingMessage): Promise<unknown> =>
  json(bounded(request)).catch(() => undefined);
