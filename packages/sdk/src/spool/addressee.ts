import type { Endpoint } from '../transport/read-settings.ts';
import { tagsOf, type Label } from './kept-report.ts';

const THIS_MACHINE = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export type Addressee = 'this ledger' | 'another ledger' | 'unsure';

/**
 * Whom a kept report is for. A URL names one ledger, except on this machine, where the same port
 * may be a trial ledger today and a tunnel to production tomorrow. There only the key can tell.
 */
export function addresseeAt(endpoint: Endpoint): (label: Label) => Addressee {
  const { ledger, key } = tagsOf(endpoint);
  const local = THIS_MACHINE.test(new URL(endpoint.url).hostname);
  return (label) => {
    if (label.ledger !== ledger) return 'another ledger';
    return local && label.key !== key ? 'unsure' : 'this ledger';
  };
}
