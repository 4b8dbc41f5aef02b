// The rest of promise 6: plain work is never stopped by its monitor.
import type { Process } from '../world/scheduler.ts';
import type { Call } from './happenings.ts';
import type { Model } from './model.ts';

const STARTS_WITHIN = 5000;

export function checkPlainWork({ world, check, eventually }: Model) {
  const underWay = new Set<Call>();
  const begun = new WeakSet<Call>();
  const wasPausedSince = (process: Process, at: number) => process.pausedUntil > at;
  let calmedAt = Infinity;

  world.on('called', (call) => underWay.add(call));
  world.on('calmed', () => (calmedAt = world.now));

  world.on('began', ({ call, job }, signal) => {
    if (call.guarded) return;
    if (!begun.has(call) && !wasPausedSince(call.process, call.calledAt))
      check(world.now - call.calledAt <= STARTS_WITHIN, '6. Plain work starts within 5 s', job);
    begun.add(call);
    signal.addEventListener('abort', () => {
      const { name } = signal.reason;
      check(name === 'RunTimeoutError', '6. Only its own timeout stops plain work', [job, name]);
    });
  });

  world.on('returned', (call, result) => {
    underWay.delete(call);
    if (call.guarded) return;
    check(begun.has(call), '6. Plain work always runs', [call.job, String(result)]);
    const isTheLedgers = result instanceof Error && result.name.startsWith('Ledger');
    check(!isTheLedgers, '6. Plain work does not fail for the ledger', String(result));
  });

  eventually(
    '6. Every call returns',
    () => [...underWay].find(({ process, calledAt }) => process.alive && calledAt < calmedAt)?.job,
  );
}
