/** An option that cannot work. Its value may be a secret, so only its name is given. */
export class OptionError extends Error {
  override readonly name = 'OptionError';

  /** @param problem The rest of a sentence that begins with the option's name. */
  constructor(
    readonly option: string,
    readonly problem: string,
  ) {
    super(`${option} ${problem}`);
  }
}
