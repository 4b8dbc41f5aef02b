export type Environment = Readonly<Record<string, string | undefined>>;

/** A variable without the space or newline around it. Blank is unset. */
export function variable(env: Environment, name: string): string | undefined {
  const value = Object.hasOwn(env, name) ? env[name]?.trim() : undefined;
  return value === '' ? undefined : value;
}

/** Fills in each `${NAME}`. What a variable holds is not read again, and `$${` stands for `${`. */
export function substitute(
  text: string,
  env: Environment,
  refuse: (cause: string) => never,
): string {
  if (/^\$[A-Z_][A-Z\d_]*$/.test(text)) refuse('A variable needs braces, as in ${NAME}.');

  return text.replace(/\$\$\{|\$\{(?:([a-z_]\w*)\})?/gi, (match, name?: string) => {
    if (match === '$${') return '${';
    if (name === undefined) refuse('Write a variable as ${NAME}, or $${ for the characters ${.');
    return variable(env, name) ?? refuse(`The environment variable ${name} is not set, or empty.`);
  });
}
