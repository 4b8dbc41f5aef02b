const DEFAULT_URL = 'http://127.0.0.1:4680';

/** The base of the links in messages. Whatever in a URL could be a secret is left out. */
export function siteOf(url: string | undefined = process.env.RUNLEDGER_URL): string {
  const { origin, pathname } = URL.parse(url?.trim() ?? '') ?? new URL(DEFAULT_URL);
  return `${origin}${pathname.replace(/\/*(\/graphql\/*)?$/, '')}`;
}
