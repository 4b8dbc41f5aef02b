import { Socket } from 'node:net';

/**
 * pg gives up on a query that gets no answer, but leaves its connection in the pool, where every
 * later query waits behind it. Whatever silenced one connection, such as a firewall or a failover,
 * has likely silenced the rest, so all are dropped rather than waited for one by one.
 */
export class PostgresSockets {
  private readonly sockets = new Set<Socket>();

  readonly create = (): Socket => {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  };

  readonly onQueryError = ({ message }: Error): void => {
    if (!message.endsWith('Query read timeout')) return;
    const error = new Error('PostgreSQL left a query unanswered, so its connections were dropped.');
    for (const socket of this.sockets) socket.destroy(error);
  };
}
