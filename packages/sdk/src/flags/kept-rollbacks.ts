// A stale reading can only stop a cohort from being served, so its rolled-back cohorts are all that
// is kept of it. Each version is a new file whose name says when it was read, and the newest file
// counts. Processes that share the folder therefore never write the same file, and an older reading
// never replaces a newer one.
import type { Disk } from '../spool/disk.ts';
import { checksumOf } from '../spool/spool-file.ts';
import type { Connection } from '../transport/connect.ts';

const FILE_NAME = /^(\w+)-(\d+)-(\w{16})-[\w-]+\.json$/;
/** How often to list the folder, if another process keeps replacing the newest file. */
const MAX_LOAD_TRIES = 3;

export interface Rollbacks {
  readonly cohorts: readonly string[];
  /** When the read began, on the wall clock. */
  readonly readAt: number;
}

interface KeptFile {
  readonly name: string;
  readonly readAt: number;
  readonly checksum: string;
}

/** One experiment's rolled-back cohorts on disk, as one key last read them from one ledger. */
export class KeptRollbacks {
  constructor(
    private readonly connection: Connection,
    private readonly disk: Disk,
    private readonly experiment: string,
  ) {}

  async load(): Promise<readonly string[]> {
    for (let tries = 1; ; tries++) {
      const [newest] = await this.list();
      if (!newest) return [];
      const text = await this.disk.read(newest.name);
      if (text !== undefined && checksumOf(text) === newest.checksum) {
        return (JSON.parse(text) as { rolledBack: string[] }).rolledBack;
      }
      if (text !== undefined) await this.disk.remove(newest.name);
      if (text !== undefined || tries === MAX_LOAD_TRIES) {
        throw new Error(`The file ${newest.name} is damaged or missing.`);
      }
    }
  }

  /** Writes nothing if the folder already has the same cohorts, or a later reading. */
  async save({ cohorts, readAt }: Rollbacks): Promise<void> {
    const { runtime } = this.connection;
    const text = JSON.stringify({ experiment: this.experiment, rolledBack: [...cohorts].sort() });
    const checksum = checksumOf(text);
    const files = await this.list();
    const [newest] = files;
    // A time in the future is from before the clock was set back.
    const isLater = newest && newest.readAt > readAt && newest.readAt <= runtime.now();
    if (newest ? isLater || newest.checksum === checksum : cohorts.length === 0) return;

    const name = [this.id(), Math.floor(readAt), checksum, runtime.uuid()].join('-');
    await this.disk.write(`${name}.json`, text);
    for (const file of files) await this.disk.remove(file.name);
  }

  /** The key's hash is too short to confirm a guess at the key, or to recover it. */
  private id(): string {
    const { url, key } = this.connection.endpoint();
    return checksumOf(`${url} ${this.experiment}`) + checksumOf(`${url} ${key}`).slice(0, 8);
  }

  /** Newest first. */
  private async list(): Promise<KeptFile[]> {
    const ownId = this.id();
    return (await this.disk.list())
      .flatMap((name) => {
        const [, id, readAt, checksum = ''] = FILE_NAME.exec(name) ?? [];
        return id === ownId ? [{ name, readAt: Number(readAt), checksum }] : [];
      })
      .sort((a, b) => b.readAt - a.readAt);
  }
}
