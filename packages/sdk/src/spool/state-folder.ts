import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** On the global object, since each entry of the package is a bundle with a copy of this module. */
const FORSWORN = Symbol.for('runledger.noStateFolder');

/** From now on this process has no state folder, whatever becomes of its environment. */
export function forswearStateFolder(): void {
  Reflect.set(globalThis, FORSWORN, true);
}

/** Undefined if it is switched off, or the user has no home. */
export function stateFolder(env = process.env, platform = process.platform): string | undefined {
  const chosen = env.RUNLEDGER_STATE_DIR?.trim();
  if (chosen === 'off' || FORSWORN in globalThis) return undefined;
  if (chosen) return resolve(chosen);

  const usual = platform === 'darwin' ? 'Library/Application Support' : '.local/state';
  const base = [
    env.XDG_STATE_HOME,
    platform === 'win32' ? env.LOCALAPPDATA : undefined,
    join(home(), usual),
  ].find((path) => path !== undefined && isAbsolute(path));
  return base && join(base, 'runledger');
}

function home(): string {
  try {
    return homedir();
  } catch {
    return '';
  }
}
