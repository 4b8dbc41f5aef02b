import { isRefusal, messageOf } from '../errors.ts';
import {
  DefineJobInlineDocument,
  LastDefinedDocument,
  type JobInput,
} from '../generated/graphql.ts';
import type { Connection } from '../transport/connect.ts';
import { send, type TryLimits } from '../transport/send.ts';
import { isFinal } from './is-final.ts';

/**
 * Makes up for an inline definition that never arrived, unless the job has been defined or removed
 * in the `age` milliseconds since. Resolves to false if this key may not, and another might.
 */
export async function defineKept(
  connection: Connection,
  input: JobInput,
  age: number,
  limits: TryLimits,
): Promise<boolean> {
  try {
    const { now, job } = await send(connection, LastDefinedDocument, { name: input.name }, limits);
    const changedAt = job?.removedAt ?? job?.versions.edges[0]?.node.createdAt;
    if (changedAt && Date.parse(now) - Date.parse(changedAt) < age) return true;
    await send(connection, DefineJobInlineDocument, { input }, limits);
  } catch (error) {
    if (isRefusal(error, 'FORBIDDEN')) return false;
    if (!isFinal(error)) throw error;
    connection.warn(`${input.name}: Its kept definition was not applied. ${messageOf(error)}`);
  }
  return true;
}
