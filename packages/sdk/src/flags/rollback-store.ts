import { messageOf } from '../errors.ts';
import type { Disk } from '../spool/disk.ts';
import type { Connection } from '../transport/connect.ts';
import { withTimeout } from '../wait.ts';
import { KeptRollbacks, type Rollbacks } from './kept-rollbacks.ts';

/** The longest that starting or closing waits for the disk. */
const DISK_TIMEOUT_MS = 5000;

/** Loads and saves an experiment's rollbacks. A disk that fails or hangs never stops the flags. */
export interface RollbackStore {
  load(): Promise<readonly string[]>;
  /** Saves in the background. Of the readings that arrive during a save, only the last is saved. */
  save(rollbacks: Rollbacks): void;
  flush(): Promise<void>;
}

export function openRollbackStore(
  connection: Connection,
  disk: Disk | undefined,
  experiment: string,
): RollbackStore {
  const kept = disk && new KeptRollbacks(connection, disk, experiment);
  let unsaved: Rollbacks | undefined;
  let saving: Promise<void> | undefined;
  let isFailing = false;

  const warn = (verb: string, error: unknown): void =>
    connection.warn(
      `The rollbacks of ${experiment} could not be ${verb} ${String(disk?.location)}. ${messageOf(error)}`,
    );

  async function saveAll(target: KeptRollbacks): Promise<void> {
    while (unsaved) {
      const rollbacks = unsaved;
      unsaved = undefined;
      try {
        await target.save(rollbacks);
        isFailing = false;
      } catch (error) {
        if (!isFailing) warn('saved in', error);
        isFailing = true;
      }
    }
    saving = undefined;
  }

  return {
    async load() {
      if (!kept) return [];
      try {
        const cohorts = await withTimeout(connection.runtime, DISK_TIMEOUT_MS, kept.load());
        if (!cohorts) throw new Error('The disk did not respond.');
        return cohorts;
      } catch (error) {
        warn('loaded from', error);
        return [];
      }
    },
    save(rollbacks) {
      unsaved = rollbacks;
      if (kept) saving ??= saveAll(kept);
    },
    async flush() {
      if (saving) await withTimeout(connection.runtime, DISK_TIMEOUT_MS, saving);
    },
  };
}
