// Preloaded into each measured process, to report its metrics to the harness over IPC.
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let statements, collectGarbage;

/**
 * Patches the database drivers to count statements. To leave other scenarios unaffected, it is
 * called only when the count is first requested.
 */
async function countStatements() {
  const [{ default: pg }, { default: Sqlite }] = [await import('pg'), await import('libsql')];
  const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('select 1'));
  const count = (owner, method) => {
    const original = owner[method];
    owner[method] = function (...args) {
      statements++;
      return original.apply(this, args);
    };
  };
  statements = 0;
  count(pg.Client.prototype, 'query');
  count(Sqlite.prototype, 'exec');
  for (const method of ['run', 'get', 'all']) count(statement, method);
}

const metrics = {
  cpuSeconds: () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
  residentMegabytes: () => process.memoryUsage.rss() / 1e6,
  // `maxRSS` would include the memory that the harness had when it forked this process.
  peakMegabytes: () =>
    (/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] * 1024) / 1e6,
  liveMegabytes() {
    setFlagsFromString('--expose-gc');
    (collectGarbage ??= runInNewContext('gc'))();
    const { heapUsed, external } = process.memoryUsage();
    return (heapUsed + external) / 1e6;
  },
  async statements() {
    if (statements === undefined) await countStatements();
    return statements;
  },
};

process.on('message', (metric) => {
  void Promise.resolve(metrics[metric]()).then((value) => process.send(value));
});
process.on('disconnect', () => process.kill(process.pid));
process.channel.unref();
