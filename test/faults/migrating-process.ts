import { Store } from '../../packages/server/src/store/store.ts';

// Migrates a database, and dies by SIGKILL when the migration reports the given step.
const { database, fatalStep } = JSON.parse(process.argv[2]!);
const store = await Store.open({
  database,
  onBegin: () => Promise.resolve(),
  onWarning: console.warn,
  onMigrationProgress({ step }) {
    if (step === fatalStep) process.kill(process.pid, 'SIGKILL');
  },
});
await store.close();
