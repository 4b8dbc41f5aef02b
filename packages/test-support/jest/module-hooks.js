// Node's module hooks for tests. They compile TypeScript, and give each test file its own copy of
// every module that is not shared. A copy has the test file's number as the query of its URL.
import { fileURLToPath } from 'node:url';
import { transformFileSync } from '@swc/core';

const PACKAGES = new URL('../../', import.meta.url).href;

/** These keep no state outside a ledger, except for caches of pure functions. */
const SHARED = /\/node_modules\/|\/packages\/(server|rules|duration)\/src\//;

/** The SDK and the watchdog export their builds, which may be older than their source. */
const ALIASES = [
  [/^@runledger\/(sdk|watchdog)$/, `${PACKAGES}$1/src/index.ts`],
  [/^@runledger\/sdk\/([a-z-]+)$/, `${PACKAGES}sdk/src/$1.ts`],
  [/^@jest\/globals$/, `${PACKAGES}test-support/jest/globals.js`],
];

/** @type {import('node:module').ResolveHook} */
export async function resolve(specifier, context, nextResolve) {
  const target = ALIASES.reduce((name, [pattern, url]) => name.replace(pattern, url), specifier);
  const resolved = await nextResolve(target, context);
  const query = /\?test-file=\d+$/.exec(context.parentURL ?? '')?.[0];
  const isCopied = query && /^file:[^?]*$/.test(resolved.url) && !SHARED.test(resolved.url);
  return isCopied ? { ...resolved, url: resolved.url + query } : resolved;
}

const compiled = new Map();

function compile(path) {
  const { code } = transformFileSync(path, {
    swcrc: false,
    sourceMaps: 'inline',
    inlineSourcesContent: false,
    jsc: {
      parser: { syntax: 'typescript' },
      target: 'es2022',
      experimental: { keepImportAssertions: true },
    },
  });
  return code;
}

/** @type {import('node:module').LoadHook} */
export function load(url, context, nextLoad) {
  if (!/^file:.*\.ts(\?|$)/.test(url)) return nextLoad(url, context);
  const path = fileURLToPath(url);
  if (!compiled.has(path)) compiled.set(path, compile(path));
  return { format: 'module', source: compiled.get(path), shortCircuit: true };
}
