import { existsSync } from 'node:fs';
import { createPostgres, POSTGRES_URL } from './databases.ts';
import { freePort } from './free-port.ts';
import { launch } from './processes.ts';
import { until } from './until.ts';

const PROGRAM = 'scripts/unleash/node_modules/unleash-server/dist/server.js';

export const UNLEASH_ADMIN_TOKEN = '*:*.an-admin-token-for-tests';
export const UNLEASH_CLIENT_TOKEN = 'default:production.a-client-token-for-tests';

export interface Unleash {
  url: string;
  /** Calls the admin API, and throws unless it succeeds. */
  admin(method: string, path: string, body?: unknown): Promise<any>;
}

async function startUnleash(registerCleanUp: (cleanUp: () => unknown) => void): Promise<Unleash> {
  const database = await createPostgres('template1', registerCleanUp);
  const port = String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  const settings = {
    CHECK_VERSION: 'false',
    SEND_TELEMETRY: 'false',
    HTTP_HOST: '127.0.0.1',
    HTTP_PORT: port,
    UNLEASH_URL: url,
    UNLEASH_VERSION_URL: url,
    DATABASE_URL: database.url,
    DATABASE_SSL: 'false',
    INIT_ADMIN_API_TOKENS: UNLEASH_ADMIN_TOKEN,
    INIT_CLIENT_API_TOKENS: UNLEASH_CLIENT_TOKEN,
    CLIENT_FEATURE_CACHING_ENABLED: 'false',
  };
  const server = launch(PROGRAM, [], settings, registerCleanUp);

  async function admin(method: string, path: string, body?: unknown) {
    const response = await fetch(`${url}/api/admin${path}`, {
      method,
      headers: { authorization: UNLEASH_ADMIN_TOKEN, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  const output = () => server.output.stdout + server.output.stderr;
  await until(() => {
    if (!server.isRunning()) throw new Error(`Unleash ended:\n${output()}`);
    return admin('GET', '/segments').catch(() => undefined);
  }, output);
  return { url, admin };
}

/** A suite with one real Unleash server. The object is filled in before the first test. */
export function describeWithUnleash(title: string, suite: (unleash: Unleash) => void) {
  const isAvailable = POSTGRES_URL && existsSync(new URL(`../../../${PROGRAM}`, import.meta.url));
  if (!isAvailable && process.env.RUNLEDGER_TEST_NO_SKIP) {
    throw new Error('Unleash or PostgreSQL is not installed, and no test may skip.');
  }
  (isAvailable ? describe : describe.skip)(title, () => {
    const unleash = {} as Unleash;
    const cleanUps: (() => unknown)[] = [];
    beforeAll(async () => {
      Object.assign(unleash, await startUnleash((cleanUp) => void cleanUps.unshift(cleanUp)));
    });
    afterAll(async () => {
      for (const cleanUp of cleanUps) await cleanUp();
    });
    suite(unleash);
  });
}
