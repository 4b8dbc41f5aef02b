import { readAdminKey } from '@runledger/server/admin-key-file';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const setting = (name: string): string | undefined => {
  const value = process.env[name]?.trim();
  return value === '' ? undefined : value;
};

/** Where the ledger is. The key in the data folder is never sent to another machine. */
export async function clientSettings(): Promise<{ url: string; key: string }> {
  const url = setting('RUNLEDGER_URL') ?? 'http://127.0.0.1:4680';
  const local = LOOPBACK.test(URL.parse(url)?.hostname ?? '');
  const dataDir = setting('RUNLEDGER_DATA_DIR') ?? '.runledger';

  const key = setting('RUNLEDGER_KEY') ?? (local ? await readAdminKey(dataDir) : undefined);
  if (key === undefined) {
    const elsewhere = local ? `, or start a server that saves its admin key in ${dataDir}` : '';
    throw new Error(`There is no key for the ledger. Set RUNLEDGER_KEY${elsewhere}.`);
  }
  return { url, key };
}
