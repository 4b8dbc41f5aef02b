// Prints what decides which tests run or skip on this machine. nx makes it part of the cache key,
// so that a run with skipped tests is never replayed once the missing program is there.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const settings = Object.entries(process.env).filter(([name]) => name.startsWith('RUNLEDGER_TEST_'));
const programs = ['redis-server', 'chromium', 'prlimit'].filter(
  (program) => !spawnSync(program, ['--version']).error,
);
const hasUnleash = existsSync(new URL('../../../scripts/unleash/node_modules', import.meta.url));

console.log(JSON.stringify([process.version, settings.sort(), programs, hasUnleash]));
