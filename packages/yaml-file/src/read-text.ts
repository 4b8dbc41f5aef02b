import { createReadStream } from 'node:fs';
import { FileError } from './file-error.ts';

const MEBIBYTE = 1024 * 1024;

const CAUSES: Partial<Record<string, string>> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'This user may not read the file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8. Save it as UTF-8.',
};

interface Options {
  /** Read in the place of the file, which then only names it. */
  readonly stream?: AsyncIterable<Buffer>;
  readonly mebibytes?: number;
}

/** UTF-8 text without its BOM, and with `\n` for every line ending. */
export async function readText(
  file: string,
  { stream, mebibytes = 1 }: Options = {},
): Promise<string> {
  try {
    const bytes = await atMost(mebibytes * MEBIBYTE, stream ?? createReadStream(file));
    if (bytes)
      return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    throw new FileError(CAUSES[code] ?? `The file cannot be read (${code}).`, { file });
  }
  throw new FileError(`The file is larger than ${mebibytes} MiB.`, { file });
}

async function atMost(limit: number, stream: AsyncIterable<Buffer>): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.length;
    if (length > limit) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
