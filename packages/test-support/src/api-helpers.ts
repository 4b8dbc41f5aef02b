import { setImmediate } from 'node:timers/promises';
import { createClient as createSseClient } from 'graphql-sse';
import { createClient as createWsClient } from 'graphql-ws';
import WebSocket from 'ws';
import { afterTest } from './databases.ts';
import { migratedSqlite } from './migrated-databases.ts';
import { openTestLedger, type TestLedger } from './test-ledger.ts';

/** Opens a ledger on SQLite only, for behaviour that does not depend on the database. */
export const openOnSqlite = async () => openTestLedger(await migratedSqlite());

/** Resolves to the refusal's code, or to `'OK'`. */
export const codeOf = (request: Promise<unknown>) =>
  request.then(
    () => 'OK',
    (error: unknown) => (error as any).code ?? (error as Error).message,
  );

export const nodesOf = (connection: any) => connection.edges.map((edge: any) => edge.node);

export const numbered = (count: number, prefix = 'c') =>
  Array.from({ length: count }, (_, index) => `${prefix}${String(index).padStart(5, '0')}`);

/** Checks the condition on every turn of the event loop, until it is true. */
export async function spinUntil(condition: () => boolean) {
  while (!condition()) await setImmediate();
}

export const subscriberCount = (ledger: TestLedger) => ledger.internals().feed.subscribers;

export function sseClient(url: () => string, key: string, options = {}) {
  const client = createSseClient({
    url: () => `${url()}/graphql`,
    headers: { authorization: `Bearer ${key}` },
    retryAttempts: 0,
    ...options,
  });
  afterTest(() => client.dispose());
  return client;
}

export const socketUrl = (url: string) => `${url.replace('http', 'ws')}/graphql`;

export function wsClient(url: () => string, key: string, options = {}) {
  const client = createWsClient({
    url: () => socketUrl(url()),
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${key}` },
    retryAttempts: 0,
    ...options,
  });
  afterTest(() => Promise.resolve(client.dispose()).catch(() => undefined));
  return client;
}

export const TRANSPORTS = [
  ['SSE', sseClient],
  ['WebSocket', wsClient],
] as const;

/**
 * Starts a subscription. `take` throws a refusal with its `code`, or `ENDED` if the stream ends.
 */
export function follow(client: any, query: string, variables?: object) {
  const results = client.iterate({ query, variables });

  async function next() {
    const { value, done } = await results.next().catch((error: any) => {
      if (!Array.isArray(error)) throw error;
      return { value: { errors: error } };
    });
    if (done) throw Object.assign(new Error('The stream has ended.'), { code: 'ENDED' });
    const [error] = value.errors ?? [];
    if (error) throw Object.assign(new Error(error.message), { code: error.extensions?.code });
    return Object.values<any>(value.data)[0];
  }

  return {
    async take(count: number) {
      const items = [];
      while (items.length < count) items.push(await next());
      return items;
    },
    unsubscribe: () => results.return(),
  };
}

export const EVENTS = `subscription ($after: String, $filter: EventFilter) {
  events(after: $after, filter: $filter) { cursor type job } }`;

export const OVERDUE_RUNS = `subscription ($after: String, $job: String) {
  overdueRuns(after: $after, job: $job) { cursor run { id job { name } } decision { finding action } } }`;

export const latestCursor = async (ledger: Pick<TestLedger, 'gql'>): Promise<string> =>
  (await ledger.gql('{ latestCursor }')).latestCursor;

export const revoke = (ledger: Pick<TestLedger, 'gql'>, id: string) =>
  ledger.gql('mutation ($id: ID!) { revokeApiKey(id: $id) { revokedAt } }', { id });
