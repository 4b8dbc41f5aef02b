import { DeliveryError } from './channel.ts';

/** What nodemailer adds to an error. The server's words may repeat a login, and are never shown. */
export interface SmtpError {
  readonly code?: string;
  readonly command?: string;
  readonly response?: string;
  readonly responseCode?: number;
  readonly rejectedErrors?: readonly SmtpError[];
}

const STEPS: Partial<Record<string, string>> = {
  EAUTH: 'The mail server refused the login',
  ETLS: 'TLS could not be set up with the mail server',
  EENVELOPE: 'The mail server refused the sender or the recipients',
  EMESSAGE: 'The mail server refused the message',
};
/** The enhanced status codes for a message that is too large or has unusable content. */
const ABOUT_THE_MESSAGE = /^5\.(3\.4|6\.\d+)$/;

/**
 * Most 5xx replies are about a password, an address or a relay rule, which someone may mend within
 * the day. Only one about the message itself will be the same on every try.
 */
export function smtpFailure({ code, response = '', responseCode }: SmtpError): DeliveryError {
  const status = /^\d{3}[ -]([45]\.\d{1,3}\.\d{1,3})\b/.exec(response)?.[1];
  const step = STEPS[code ?? ''] ?? 'The connection to the mail server failed';
  const detail = [responseCode ?? code, status].filter(Boolean).join(' ');
  return new DeliveryError(`${step}${detail && ` (${detail})`}.`, {
    permanent: code === 'EMESSAGE' && ABOUT_THE_MESSAGE.test(status ?? ''),
  });
}

/**
 * Some recipients have the message. A retry holds up its thread for them too, so it is worth it
 * only for a recipient who was deferred.
 */
export function partialFailure(refusals: readonly SmtpError[]): DeliveryError {
  const codes = refusals.map(({ responseCode = 0 }) => responseCode);
  return new DeliveryError(
    `The mail server refused ${codes.length} of the recipients (${[...new Set(codes)].join(', ')}). The others have the message.`,
    { permanent: codes.every((code) => code >= 500) },
  );
}
