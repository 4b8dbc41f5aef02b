// Loaded into each measured process, to answer the harness's questions about it.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let statements, collectGarbage;

/** It wraps the drivers, and so begins only when the first count is asked for. */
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

const answers = {
  cpuSeconds: () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
  megabytes: () => process.memoryUsage.rss() / 1e6,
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

process.on('message', (question) => {
  void Promise.resolve(answers[question]()).then((answer) => process.send(answer));
});
process.on('disconnect', () => process.kill(process.pid));
process.channel.unref();
