/** The keys and indexes that lead to a value of the file. */
export type Path = readonly PropertyKey[];

/** Settings that cannot work. The message says where and why, and quotes no secret. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';

  constructor(cause: string, place?: { readonly file: string; readonly line?: number }) {
    const line = place?.line === undefined ? '' : `, line ${place.line}`;
    super(place ? `${place.file}${line}: ${cause}` : cause);
  }
}
