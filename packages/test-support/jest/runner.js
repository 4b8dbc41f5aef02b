// Runs a test file with Jest's own framework, but where possible outside Jest's sandbox, which loads
// and compiles the server and its libraries again for every file.
import { createRequire, register } from 'node:module';
import { relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';

const require = createRequire(import.meta.url);
const { default: runWithCircus } = require('jest-circus/runner');

/** Unit tests and the SDK's tests change globals, such as the timers and `fetch`. */
const NEEDS_SANDBOX = /^(packages\/[^/]+\/src|packages\/sdk|test\/sdk)\//;

let filesRun = 0;

/** The part of Jest's runtime that the framework uses. */
const nativeRuntime = (query) => ({
  /** Loads the framework anew, without the tests and the event handlers of the previous file. */
  requireInternalModule(path) {
    Reflect.deleteProperty(require.cache, path);
    globalThis[Symbol.for('EVENT_HANDLERS')] = undefined;
    return require(path);
  },
  requireModule: require,
  unstable_shouldLoadAsEsm: () => true,
  unstable_importModule: (path) => import(pathToFileURL(path).href + query),
  setGlobalsForRuntime: () => undefined,
  enterTestCode: () => undefined,
  leaveTestCode: () => undefined,
});

async function runOutsideSandbox(globalConfig, config, environment, sandbox, path, send) {
  if (filesRun++ === 0) {
    register('./module-hooks.js', import.meta.url);
    process.setSourceMapsEnabled(true);
  }
  // Jest's formatter of stacks knows only the source maps of the sandbox.
  Reflect.deleteProperty(Error, 'prepareStackTrace');
  globalThis[Symbol.for('sandbox jest')] = sandbox.requireModuleOrMock(path, '@jest/globals').jest;

  const original = { console, env: process.env };
  globalThis.console = environment.global.console;
  process.env = { ...process.env };
  try {
    const runtime = nativeRuntime(`?test-file=${filesRun}`);
    return await runWithCircus(globalConfig, config, { global: globalThis }, runtime, path, send);
  } finally {
    sandbox.restoreAllMocks();
    globalThis.console = original.console;
    process.env = original.env;
  }
}

export default function runFile(globalConfig, config, environment, sandbox, path, send) {
  const name = relative(config.rootDir, path).replaceAll(sep, '/');
  const run = NEEDS_SANDBOX.test(name) ? runWithCircus : runOutsideSandbox;
  return run(globalConfig, config, environment, sandbox, path, send);
}
