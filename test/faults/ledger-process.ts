import { pino } from 'pino';
import { startLedger } from '../../packages/server/src/ledger/start-ledger.ts';
import { listen } from '../../packages/server/src/listen.ts';

// A server in a process of its own, for tests that kill it or must see that it does not crash.
const { database, key, now } = JSON.parse(process.argv[2]!);
const ledger = await startLedger({ database, clock: () => now, onWarning: () => undefined });
ledger.keys.addLocalKey(key, { name: 'admin', role: 'ADMIN', jobs: null });
const log = pino({ level: 'silent' });
const { url } = await listen(ledger, { host: '127.0.0.1', port: 0, log });
await ledger.availability.join('the only server');
process.send!(url);
