import { mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** A flat folder of small files, which other processes use at the same time. Anything may reject. */
export interface Disk {
  /** Where it is, for messages. */
  readonly place: string;
  list(): Promise<string[]>;
  /** Undefined if the file is gone. */
  read(name: string): Promise<string | undefined>;
  /** The file appears whole or not at all, and once this resolves it survives a power cut. */
  write(name: string, text: string): Promise<void>;
  /** Does nothing if the file is gone. */
  remove(name: string): Promise<void>;
}

const DRAFT = '.draft';
/** The writer of a draft this old was killed. */
const ABANDONED = 3_600_000;

function unlessMissing(error: unknown): undefined {
  const { code } = error as NodeJS.ErrnoException;
  if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
  return undefined;
}

async function writeAndSync(path: string, text: string): Promise<void> {
  const file = await open(path, 'wx', 0o600);
  try {
    await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** The folder is made at the first write, for its owner alone. */
export function diskAt(folder: string): Disk {
  const remove = (name: string): Promise<void> => rm(join(folder, name), { force: true });

  async function removeIfAbandoned(draft: string): Promise<void> {
    const { mtimeMs } = await stat(join(folder, draft));
    if (Date.now() - mtimeMs > ABANDONED) await remove(draft);
  }

  async function syncFolder(): Promise<void> {
    const handle = await open(folder, 'r');
    await handle.sync().finally(() => handle.close());
  }

  return {
    place: folder,
    remove,
    read: (name) => readFile(join(folder, name), 'utf8').catch(unlessMissing),

    async list() {
      const names = (await readdir(folder).catch(unlessMissing)) ?? [];
      await Promise.allSettled(names.filter((name) => name.endsWith(DRAFT)).map(removeIfAbandoned));
      return names.filter((name) => !name.endsWith(DRAFT));
    },

    async write(name, text) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const draft = join(folder, name + DRAFT);
      try {
        await writeAndSync(draft, text);
        await rename(draft, join(folder, name));
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
      // Windows and some network file systems cannot sync a folder. The file is there all the same.
      await syncFolder().catch(() => undefined);
    },
  };
}
