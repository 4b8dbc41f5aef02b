/** A driver's error begins with its whole statement, which holds values such as attempt keys. */
const STATEMENT = /^\s*(select|insert|update|delete|with)\b.* - /is;

/** What the log shows of an error. */
export function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const { name, code, message, stack = '' } = error as NodeJS.ErrnoException;
  return {
    name,
    code,
    message: message.replace(STATEMENT, ''),
    stack: stack.match(/^ {4}at .*/gm)?.slice(0, 10),
  };
}
