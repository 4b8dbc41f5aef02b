import { parseAddress } from '../channels/address.ts';
import { OptionError } from '../channels/option-error.ts';

/** For `publicUrl` and the deadman, neither of which is used with a login. */
export function plainUrl(text: string): string {
  if (parseAddress(text).login) throw new OptionError('url', 'may hold no user or password.');
  return text;
}
