import { LedgerRefusedError } from '../errors.ts';

const DEFAULT_URL = 'http://127.0.0.1:4680';

export interface Settings {
  url?: string | URL | undefined;
  key?: string | undefined;
}

export interface Endpoint {
  url: string;
  /** Empty if there is none. */
  key: string;
  headers: Record<string, string>;
  /** Takes the key out of text that came from elsewhere. */
  redact(text: string): string;
}

/**
 * Reads a URL and a key as people type them. A refusal quotes neither, since one is easily pasted
 * in the place of the other.
 */
export function readSettings(settings: Settings): Endpoint {
  const key = tidy(settings.key);
  if (!/^[ -~]*$/.test(key)) {
    throw refusal('The key (RUNLEDGER_KEY) has a line break or a character outside ASCII in it.');
  }
  return {
    url: readUrl(tidy(settings.url) || DEFAULT_URL),
    key,
    headers: key ? { authorization: `Bearer ${key}` } : {},
    redact: (text) => (key ? text.replaceAll(key, '[key]') : text),
  };
}

function readUrl(typed: string): string {
  if (!/^https?:\/\//i.test(typed) || !URL.canParse(typed)) {
    throw refusal(
      `The ledger's URL (RUNLEDGER_URL) must look like ${DEFAULT_URL} or https://host.`,
    );
  }
  const { origin, pathname, username, password, search } = new URL(typed);
  if (username || password || search) {
    throw refusal(
      "The ledger's URL (RUNLEDGER_URL) takes no user, password or query. The key goes in RUNLEDGER_KEY.",
    );
  }
  return `${origin}${pathname.replace(/\/*(\/graphql\/*)?$/, '')}/graphql`;
}

/** Drops blanks, and the quotes that `docker run --env-file` leaves on a value. */
function tidy(value: string | URL | undefined): string {
  return String(value ?? '')
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2');
}

function refusal(message: string): LedgerRefusedError {
  return new LedgerRefusedError('BAD_SETTINGS', message);
}
