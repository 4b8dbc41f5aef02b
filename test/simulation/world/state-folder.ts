import type { Disk } from '../../../packages/sdk/src/spool/disk.ts';
import type { Process } from './scheduler.ts';

/** A machine's files as one of its processes sees them. Each operation takes time, so a kill can split two. */
export function stateFolder(files: Map<string, string>, { sleep, dice }: Process): Disk {
  const slowly =
    <Arguments extends unknown[], Result>(operation: (...args: Arguments) => Result) =>
    async (...args: Arguments) => {
      await sleep(dice.between(0, 5));
      return operation(...args);
    };
  return {
    place: 'the state folder',
    list: slowly(() => [...files.keys()]),
    read: slowly((name: string) => files.get(name)),
    write: slowly((name: string, text: string) => void files.set(name, text)),
    remove: slowly((name: string) => void files.delete(name)),
  };
}
