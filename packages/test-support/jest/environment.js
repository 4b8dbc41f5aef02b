import { AsyncLocalStorage } from 'node:async_hooks';
import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

/** Those that no test replaces. `Date` and the timers must stay within reach of the fake clock. */
const BUILT_INS = `Array, BigInt, Boolean, Error, JSON, Map, Math, Number, Object, Promise, Reflect,
  RegExp, Set, String, Symbol, WeakMap, WeakSet`;

/**
 * Jest makes a storage for each test file and leaves it enabled. Node visits every enabled storage
 * for each promise, so after twenty files an `await` would take seven times as long.
 * @type {Set<AsyncLocalStorage<unknown>>}
 */
const enabledStorages = new Set();
AsyncLocalStorage.prototype.run = new Proxy(Reflect.get(AsyncLocalStorage.prototype, 'run'), {
  apply(run, storage, args) {
    enabledStorages.add(storage);
    return Reflect.apply(run, storage, args);
  },
});

export default class extends TestEnvironment {
  constructor(...settings) {
    super(...settings);
    // Jest's sandbox sends each use of a global through a proxy, which no compiler can see through.
    // A constant of the same name is found first, and costs nothing.
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }

  async teardown() {
    for (const storage of enabledStorages) storage.disable();
    enabledStorages.clear();
    await super.teardown();
  }
}
