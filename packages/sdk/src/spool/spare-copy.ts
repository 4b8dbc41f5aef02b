import { messageOf } from '../errors.ts';
import type { Connection } from '../transport/connect.ts';
import { Turns } from '../turns.ts';
import { within } from '../wait.ts';
import type { Disk } from './disk.ts';
import { encode, type KeptReport } from './kept-report.ts';
import { makeRoom } from './make-room.ts';

/**
 * How long a report may go unanswered before it is written. A ledger needs longer for many, and
 * writing them all because it is busy would cost more than sending them.
 */
const UNANSWERED = { alone: 100, forEachOther: 5, longest: 3000 };
/** All that a slow disk may add to a call. */
const DISK_WAIT = 500;

/** What the copies of one process share. */
class Desk {
  /** A burst of writes must not take all of its threads or file descriptors. */
  readonly turns = new Turns(3);
  writing = 0;
  unanswered = 0;
}

const desks = new WeakMap<object, Desk>();

/** The copy on disk of a report that is being tried. End with `keep` or `discard`: neither rejects. */
export class SpareCopy {
  readonly #connection: Connection;
  readonly #report: () => Omit<KeptReport, 'boot'>;
  readonly #desk: Desk;
  readonly #stopWaiting: () => void;
  #writing: Promise<string> | undefined;
  #file: { disk: Disk; name: string } | undefined;
  #wanted = true;

  constructor(connection: Connection, report: () => Omit<KeptReport, 'boot'>) {
    this.#connection = connection;
    this.#report = report;
    const desk = (this.#desk = desks.get(connection.network) ?? new Desk());
    desks.set(connection.network, desk);

    const { alone, forEachOther, longest } = UNANSWERED;
    const wait = Math.min(alone + forEachOther * desk.unanswered++, longest);
    const cancel = connection.runtime.after(wait, () => this.write());
    this.#stopWaiting = () => {
      cancel();
      desk.unanswered--;
    };
  }

  /** Writes it now, in the background. */
  write(): void {
    void this.#write();
  }

  /** Resolves to a sentence that says what became of it. */
  async keep(): Promise<string> {
    this.#stopWaiting();
    const fate = await within(this.#connection.runtime, DISK_WAIT, this.#write());
    return fate ?? 'It is still being written to the state folder.';
  }

  /** A copy that cannot be removed is sent once more some day, which changes nothing. */
  async discard(): Promise<void> {
    this.#stopWaiting();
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

    const desk = this.#desk;
    desk.writing++;
    await desk.turns
      .take(async () => {
        if (!this.#wanted) return;
        const report = { ...this.#report(), boot: runtime.boot() };
        const { name, text } = encode(connection.endpoint(), report);
        this.#file = { disk, name };
        await disk.write(name, text);
      })
      .finally(() => desk.writing--);

    const dropped = desk.writing === 0 && this.#wanted && (await makeRoom(disk).catch(() => 0));
    if (dropped) connection.warn(`${disk.place} is full. Older reports dropped: ${dropped}.`);
    return `It is kept in ${disk.place}, to be sent later.`;
  }
}
