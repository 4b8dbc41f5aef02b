import type { Connection } from './connect.ts';

/**
 * One value for all the connections that reach a ledger by the same fetch, URL and key. The
 * top-level `report` makes a connection for each call, and yet the calls must know of each other.
 */
export function perLine<T>(create: () => T): (connection: Connection) => T {
  const byFetch = new WeakMap<object, Map<string, T>>();
  return (connection) => {
    const { url, key } = connection.endpoint();
    const lines = byFetch.get(connection.network) ?? new Map<string, T>();
    const line = `${url} ${key}`;
    const value = lines.get(line) ?? create();
    byFetch.set(connection.network, lines.set(line, value));
    return value;
  };
}
