export interface Place {
  readonly file: string;
  readonly line?: number;
}

/** A file that cannot be used. The message says where and why. */
export class FileError extends Error {
  override readonly name = 'FileError';

  constructor(cause: string, { file, line }: Place) {
    super(`${file}${line === undefined ? '' : `, line ${line}`}: ${cause}`);
  }
}
