import { unescape } from 'node:querystring';
import { OptionError } from './option-error.ts';

export interface Login {
  readonly user: string;
  readonly password: string;
}

export interface Address {
  /** Without its user and password. */
  readonly url: URL;
  readonly login: Login | undefined;
}

/** Reads a URL, and takes any `user:password@` out of it. */
export function parseAddress(text: string, schemes = ['https', 'http'], option = 'url'): Address {
  const url = URL.parse(text.trim());
  if (!url?.hostname || !schemes.includes(url.protocol.slice(0, -1))) {
    const beginnings = schemes.map((scheme) => `${scheme}://`).join(' or ');
    const hint = text.includes('@') ? ' In a password, write / ? # as %2F %3F %23.' : '';
    throw new OptionError(option, `must be a URL that begins with ${beginnings}.${hint}`);
  }
  const login = { user: unescape(url.username), password: unescape(url.password) };
  url.username = url.password = '';
  return { url, login: login.user || login.password ? login : undefined };
}

/** The login from the options `user` and `password`, each of which falls back to the URL's. */
export function loginOf(options: Partial<Login>, { login }: Address): Login | undefined {
  const { user = login?.user, password = login?.password } = options;
  if (user === undefined && password === undefined) return undefined;
  if (user === undefined) throw new OptionError('password', 'needs a user.');
  if (password === undefined) throw new OptionError('user', 'needs a password.');
  return { user, password };
}
