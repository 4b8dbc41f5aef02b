import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import pg from 'pg';
import { measureMs, median } from './measurements.ts';
import type { Round } from './round.ts';

/** What a managed database in the same region adds to each round trip. */
export const DELAY_MS = 2;

export interface DistantDatabase {
  readonly url: string;
  /** How often a client has sent something on a new connection, or after a response. */
  countRoundTrips(): number;
}

/** Creates a PostgreSQL database behind a TCP proxy on loopback that delays every response. */
export async function createDistantDatabase(round: Round): Promise<DistantDatabase> {
  const url = new URL(await round.createPostgresDatabase());
  const target = { host: url.hostname, port: Number(url.port), noDelay: true };
  const sockets = new Set<Socket>();
  let roundTrips = 0;

  const proxy = createServer({ noDelay: true }, (client) => {
    const database = connect(target);
    let isAwaitingResponse = false;
    client.on('data', (data) => {
      if (!isAwaitingResponse) roundTrips++;
      isAwaitingResponse = true;
      database.write(data);
    });
    database.on('data', (data) =>
      setTimeout(() => {
        isAwaitingResponse = false;
        client.write(data);
      }, DELAY_MS),
    );
    client.on('close', () => database.end());
    database.on('close', () => setTimeout(() => client.end(), DELAY_MS));
    // An error closes its socket, which closes the other one.
    for (const socket of [client, database]) sockets.add(socket.on('error', () => undefined));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  round.addCleanUp(() => {
    proxy.close();
    for (const socket of sockets) socket.destroy();
  });

  url.port = String((proxy.address() as AddressInfo).port);
  return { url: url.href, countRoundTrips: () => roundTrips };
}

/** Times `select 1`, to show the delay that the proxy's timers really add. */
export async function measureRoundTripMs(url: string): Promise<number> {
  const client = new pg.Client(url);
  await client.connect();
  const times: number[] = [];
  while (times.length < 50) times.push(await measureMs(() => client.query('select 1')));
  await client.end();
  return median(times);
}
