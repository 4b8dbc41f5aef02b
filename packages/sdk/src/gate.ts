import { messageOf } from './errors.ts';
import { GateDocument, type Signal } from './generated/graphql.ts';
import type { Connection } from './transport/connect.ts';
import { request } from './transport/request.ts';

export interface Gate {
  signal: Signal;
  reason: string;
}

/** Never throws. No answer reads as FREEZE, which neither advances nor rolls back. */
export async function gate(
  connection: Connection,
  experiment: string,
  cohort?: string,
): Promise<Gate> {
  try {
    const answer = await request(connection, GateDocument, { experiment, cohort }, { retry: true });
    return { signal: answer.gate.signal, reason: answer.gate.reason };
  } catch (error) {
    const reason = `The gate of ${experiment} could not be read. ${messageOf(error)}`;
    connection.warn(reason);
    return { signal: 'FREEZE', reason };
  }
}
