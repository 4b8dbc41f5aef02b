import type { IncomingMessage } from 'node:http';
import { GraphQLError } from 'graphql';
import { MAX_BODY_BYTES } from '../../domain/shared/limits.ts';
import type { Permit } from '../../ledger/access/admission.ts';

/**
 * The estimated memory for each byte of a body, which covers its chunks, their concatenation and
 * the decoded text.
 */
const MEMORY_PER_BODY_BYTE = 4;

/**
 * Estimates the memory that parsed JSON uses. The text's length is no guide: `{}` needs about
 * thirty times its length.
 */
export function estimateMemory(json: unknown): number {
  let bytes = 0;
  for (const stack = [json]; stack.length > 0;) {
    const value = stack.pop();
    bytes += 32;
    if (typeof value === 'string') bytes += 2 * value.length;
    else if (Array.isArray(value)) {
      bytes += 64;
      for (const item of value) stack.push(item);
    } else if (typeof value === 'object' && value !== null) {
      bytes += 64;
      for (const key in value) stack.push(key, (value as Record<string, unknown>)[key]);
    }
  }
  return bytes;
}

export const malformedRequest = (message: string, status: number): GraphQLError =>
  new GraphQLError(message, { extensions: { http: { status } } });

const tooLarge = (): GraphQLError =>
  malformedRequest(`The request body may have at most ${MAX_BODY_BYTES / 2 ** 20} MiB.`, 413);

const incomplete = (): GraphQLError =>
  malformedRequest('The connection closed before the request body was complete.', 400);

/**
 * Reads a body that is within the size limit, and reserves its memory. yoga's own limit pipes every
 * body through a stream, which takes a third of a small request's CPU time.
 */
export function readBoundedBody(request: IncomingMessage, permit: Permit): Promise<Buffer> {
  let reserved = 0;
  function reserveUpTo(length: number): void {
    if (length <= reserved) return;
    if (length > MAX_BODY_BYTES) throw tooLarge();
    permit.grow((length - reserved) * MEMORY_PER_BODY_BYTE);
    reserved = length;
  }

  return new Promise((resolve, reject: (error: Error) => void) => {
    if (request.destroyed) throw incomplete();
    reserveUpTo(Number(request.headers['content-length'] ?? 0));

    const chunks: Buffer[] = [];
    let received = 0;
    function onData(chunk: Buffer): void {
      try {
        reserveUpTo((received += chunk.length));
        chunks.push(chunk);
      } catch (error) {
        request.off('data', onData);
        chunks.length = 0;
        reject(error as Error);
      }
    }
    request.on('data', onData);
    request.on('end', () => resolve(Buffer.concat(chunks.splice(0))));
    request.on('close', () => {
      if (!request.readableEnded) reject(incomplete());
    });
  });
}
