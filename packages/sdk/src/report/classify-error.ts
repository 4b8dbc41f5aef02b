const CODE = /^[\w.-]{1,64}$/;
const MOST_CAUSES = 20;

/** Time-outs, aborts and broken connections, by code or by class name. */
const CUT_SHORT = /(?<!run)time_?d?_?out|^(Request|APIUser)?Abort(ed)?Error$/i;
const CUT_SHORT_CODES = new Set([
  ...['ECONNRESET', 'ECONNABORTED', 'ENETRESET', 'EPIPE', 'ABORT_ERR'],
  ...['ERR_STREAM_PREMATURE_CLOSE', 'ERR_SOCKET_CLOSED', 'ERR_HTTP2_STREAM_CANCEL'],
  ...['UND_ERR_SOCKET', 'UND_ERR_ABORTED'], // fetch
  ...['ERR_CANCELED'], // axios
  ...['08000', '08003', '08006', '08007', '40003', '57P01', '57P02'], // SQLSTATE
  ...['CONNECTION_CLOSED', 'PROTOCOL_CONNECTION_LOST', 'ESOCKET'], // postgres, mysql2, mssql
  ...['P1008', 'P1017', 'MongoNetworkError'], // Prisma, MongoDB
]);
/** node-postgres, ioredis and gRPC say so only in words. The words stay in this process. */
const CUT_SHORT_WORDS =
  /^(Connection terminated|Query read timeout|Command timed out|socket hang up|4 DEADLINE_EXCEEDED)/;

export interface Failure {
  /** All that leaves the worker. */
  code: string;
  /** The work was cut short, perhaps after it had committed. */
  uncertain: boolean;
}

interface Thrown {
  code?: unknown;
  name?: unknown;
  message?: unknown;
  cause?: unknown;
  errors?: unknown;
  constructor?: { name?: unknown };
}

export const isCode = (text: unknown): text is string =>
  typeof text === 'string' && CODE.test(text);

export function classifyError(error: unknown): Failure {
  try {
    const cut = withCauses(error).find(wasCutShort);
    return { code: codeOf(cut ?? error), uncertain: cut !== undefined };
  } catch {
    // Anything can be thrown, even a thing whose getters throw.
    return { code: 'Error', uncertain: false };
  }
}

function withCauses(error: unknown): Thrown[] {
  const found = new Set([error]);
  for (const each of found) {
    if (found.size > MOST_CAUSES) break;
    const { cause, errors } = (each ?? {}) as Thrown;
    for (const inner of [cause, errors].flat()) found.add(inner);
  }
  return [...found].filter((each): each is Thrown => typeof each === 'object' && each !== null);
}

function wasCutShort({ code, name, message, constructor }: Thrown): boolean {
  return (
    [code, name, constructor?.name]
      .filter(isCode)
      .some((label) => CUT_SHORT_CODES.has(label) || CUT_SHORT.test(label)) ||
    (typeof message === 'string' && CUT_SHORT_WORDS.test(message))
  );
}

function codeOf(error: unknown): string {
  const { code, name, constructor } = (typeof error === 'object' ? (error ?? {}) : {}) as Thrown;
  // AbortError and TimeoutError are one class, told apart by name.
  const className = constructor?.name === 'DOMException' ? name : constructor?.name;
  return [code, className === 'Object' ? undefined : className].find(isCode) ?? 'Error';
}
