import { messageOf } from '../errors.ts';
import type { Connection } from '../transport/connect.ts';
import { perLine } from '../transport/per-line.ts';
import { Turns } from '../turns.ts';
import { within } from '../wait.ts';
import type { Disk } from './disk.ts';
import { encode, type KeptReport } from './kept-report.ts';
import { makeRoom } from './make-room.ts';

/** A ledger that answers sooner costs no write. A process that is killed later loses nothing. */
const UNANSWERED = 100;
/** All that a slow disk may add to a call. */
const DISK_WAIT = 500;

/** A burst of writes must not take all of the process's threads or file descriptors. */
const writersOf = perLine(() => ({ turns: new Turns(3), busy: 0 }));

/** The copy on disk of a report that is still being tried. Nothing of it rejects. */
export class SpareCopy {
  readonly #connection: Connection;
  readonly #report: () => Omit<KeptReport, 'boot'>;
  readonly #cancelTimer: () => void;
  #writing: Promise<string> | undefined;
  #file: { disk: Disk; name: string } | undefined;
  #wanted = true;

  constructor(connection: Connection, report: () => Omit<KeptReport, 'boot'>) {
    this.#connection = connection;
    this.#report = report;
    this.#cancelTimer = connection.runtime.after(UNANSWERED, () => void this.#write());
  }

  /** Resolves to a sentence that says what became of it. */
  async keep(): Promise<string> {
    this.#cancelTimer();
    const fate = await within(this.#connection.runtime, DISK_WAIT, this.#write());
    return fate ?? 'It is still being written to the state folder.';
  }

  /** A copy that cannot be removed is sent once more some day, which changes nothing. */
  async discard(): Promise<void> {
    this.#cancelTimer();
    this.#wanted = false;
    if (!this.#file) return;
    const { disk, name } = this.#file;
    const removed = this.#write().then(() => disk.remove(name));
    await within(this.#connection.runtime, DISK_WAIT, removed).catch(() => undefined);
  }

  #write(): Promise<string> {
    return (this.#writing ??= this.#writeInTurn().catch(
      (error: unknown) => `Nor could it be kept for later: ${messageOf(error)}`,
    ));
  }

  async #writeInTurn(): Promise<string> {
    const connection = this.#connection;
    const { runtime } = connection;
    const disk = runtime.disk();
    if (!disk) return 'There is no state folder (RUNLEDGER_STATE_DIR) to keep it in.';

    const writers = writersOf(connection);
    writers.busy++;
    await writers.turns
      .take(async () => {
        if (!this.#wanted) return;
        const report = { ...this.#report(), boot: runtime.boot() };
        const { name, text } = encode(connection.endpoint(), report);
        this.#file = { disk, name };
        await disk.write(name, text);
      })
      .finally(() => writers.busy--);

    const dropped = writers.busy === 0 && this.#wanted && (await makeRoom(disk).catch(() => 0));
    if (dropped) connection.warn(`${disk.place} is full. Older reports dropped: ${dropped}.`);
    return `It is kept in ${disk.place}, to be sent later.`;
  }
}
