import type { RunHandle } from '@runledger/sdk';
import type { Execution } from '../model/happenings.ts';
import { TENANT_DATA } from '../model/tenant-data.ts';
import type { Process } from '../world/scheduler.ts';
import type { World } from '../world/world.ts';

export const TIMEOUT = 2500;

const MISHAPS = ['fails', 'is slow', 'hangs', 'loses its connection', 'has nothing to do'] as const;

const failure = (code: string) => Object.assign(new Error(`No row for ${TENANT_DATA}`), { code });

/** One execution of a job's work, which takes time and then commits to the team's own store. */
export async function work(
  world: World,
  { dice, sleep }: Process,
  run: RunHandle,
  { flakiness, ...known }: Omit<Execution, 'runId' | 'outcome'> & { flakiness: number },
) {
  const execution: Execution = { ...known, runId: run.id };
  const mishap = !world.calm && dice.chance(flakiness) ? dice.pick(MISHAPS) : undefined;
  if (mishap) world.strike(`work ${mishap}`, run.id);
  world.trace(() => `begins ${run.id ?? known.job}`);
  world.emit('began', execution, run.signal);

  const end = (outcome: Execution['outcome']) => {
    execution.outcome = outcome;
    world.trace(() => `${outcome} ${run.id ?? known.job}`);
    world.emit('ended', execution, run.id);
  };

  if (mishap === 'hangs') await sleep(dice.between(TIMEOUT, 3 * TIMEOUT));
  else await sleep(mishap === 'is slow' ? dice.between(500, TIMEOUT) : 20);

  if (mishap === 'has nothing to do') {
    end('skipped');
    run.skip('NOTHING_DUE');
    return TENANT_DATA;
  }
  // Not all work heeds its signal.
  if (mishap === 'fails' || (run.signal.aborted && dice.chance(0.5))) {
    end('failed');
    throw failure(dice.pick(['E_QUERY', `No row for ${TENANT_DATA}`]));
  }
  if (mishap === 'loses its connection') {
    end(dice.pick(['committed unawares', 'failed unawares']));
    throw failure('ECONNRESET');
  }
  end('committed');
  run.count({ treated: 3 });
  return TENANT_DATA;
}
