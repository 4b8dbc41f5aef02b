import { createStore, type Store } from './store.ts';

/** The first choice is the default. A browser that denies storage keeps it for this visit. */
function preference<const Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Choice[]],
): Store<Choice> {
  const key = `runledger.${name}`;
  const store = createStore(choices[0]);
  try {
    store.set(choices.find((choice) => choice === localStorage.getItem(key)) ?? choices[0]);
    store.subscribe(() => localStorage.setItem(key, store.get()));
  } catch {
    // Storage is denied.
  }
  return store;
}

export const zone = preference('zone', ['utc', 'local']);
export const theme = preference('theme', ['system', 'light', 'dark']);

export type Zone = ReturnType<typeof zone.get>;
