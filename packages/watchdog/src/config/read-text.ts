import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { ConfigError } from './config-error.ts';

const MAX_BYTES = 1024 * 1024;

const CAUSES: Partial<Record<string, string>> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'This user may not read the file.',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'The file is not UTF-8. Save it as UTF-8.',
};

export async function readText(file: string): Promise<string> {
  try {
    // `end` is inclusive, so a file that is too large gives one byte too many.
    const bytes = await buffer(createReadStream(file, { end: MAX_BYTES }));
    if (bytes.length <= MAX_BYTES) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    throw new ConfigError(CAUSES[code] ?? `The file cannot be read (${code}).`, { file });
  }
  throw new ConfigError('The file is larger than 1 MiB.', { file });
}
