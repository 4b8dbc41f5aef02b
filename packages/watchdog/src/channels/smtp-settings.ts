import { loginOf, parseAddress } from './address.ts';
import { OptionError } from './option-error.ts';

const LOOPBACK = /^(localhost|::1|127(\.\d{1,3}){3})$/i;

export interface SmtpOptions {
  /** `smtp://host` (port 587, with STARTTLS) or `smtps://host` (port 465), with any port or login. */
  readonly url: string;
  readonly user?: string;
  readonly password?: string;
  /** Log in even to a server elsewhere that offers no TLS. */
  readonly allowPasswordWithoutTls?: boolean;
}

export interface SmtpSettings {
  readonly host: string;
  readonly port: number;
  readonly secure: boolean;
  readonly requireTLS: boolean;
  readonly tls: { readonly rejectUnauthorized: boolean };
  readonly auth: { readonly user: string; readonly pass: string } | undefined;
}

/** For nodemailer, which is not given the URL itself because a query in it could turn TLS off. */
export function smtpSettings(options: SmtpOptions): SmtpSettings {
  const address = parseAddress(options.url, ['smtp', 'smtps']);
  const { protocol, hostname, port, pathname, search, hash } = address.url;
  if (pathname.length > 1 || search || hash) {
    throw new OptionError('url', 'must end with its host or port. Give a password as password.');
  }
  const login = loginOf(options, address);
  const host = hostname.replace(/^\[|\]$/g, '');
  const secure = protocol === 'smtps:' || port === '465';
  const local = LOOPBACK.test(host);

  return {
    host,
    port: Number(port || (secure ? 465 : 587)),
    secure,
    requireTLS: login !== undefined && !local && !options.allowPasswordWithoutTls,
    // A relay on this machine seldom has a certificate for `localhost`, and needs none.
    tls: { rejectUnauthorized: !local },
    auth: login && { user: login.user, pass: login.password },
  };
}
