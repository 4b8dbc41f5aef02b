import type { IncomingMessage } from 'node:http';
import { json, text } from 'node:stream/consumers';

const MAX_BYTES = 64 * 1024;

async function* limitSize(request: IncomingMessage): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw new RangeError(`The body is over ${MAX_BYTES / 1024} KiB.`);
    yield chunk;
  }
}

/** Parses the body as JSON. Resolves to undefined if it is missing, too large or invalid. */
export const readJson = (request: IncomingMessage): Promise<unknown> =>
  json(limitSize(request)).catch(() => undefined);

/** Rejects with a RangeError if the body is too large. */
export const readBodyText = (request: IncomingMessage): Promise<string> => text(limitSize(request));
