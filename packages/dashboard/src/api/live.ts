import { print } from 'graphql';
import { createClient } from 'graphql-ws';
import { ChangesDocument } from '../generated/graphql.ts';
import { createStore } from '../state/store.ts';

const PING_EVERY = 4000;
const PONG_WITHIN = 6000;
const BURST = 1000;
const LONGEST_PAUSE = 5000;

export const connection = createStore<'connecting' | 'open' | 'lost'>('connecting');

/** Rises when the ledger may have changed. */
export const changes = createStore(0);
/** Rises when every query should be asked again at once, whatever its pace. */
export const refreshes = createStore(0);

const noteChange = (): void => changes.set(changes.get() + 1);
export const refreshAll = (): void => refreshes.set(refreshes.get() + 1);

/** One socket, from its opening until it is lost or the returned function is called. */
function connect(onOpen: () => void, onLost: () => void): () => void {
  let closed = false;
  let silence = setTimeout(lose, PONG_WITHIN);
  let burst: number | undefined;

  const client = createClient({
    url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
    lazy: false,
    retryAttempts: 0,
    keepAlive: PING_EVERY,
    onNonLazyError: lose,
    on: {
      connected() {
        if (closed) return;
        clearTimeout(silence);
        listen();
        onOpen();
      },
      ping(received) {
        if (!received) silence = setTimeout(lose, PONG_WITHIN);
      },
      pong(received) {
        if (received) clearTimeout(silence);
      },
      closed: lose,
    },
  });

  // An event says only "ask again", so the rest of a burst is not worth receiving: the first one
  // ends the subscription for a moment, and whatever happened meanwhile is one more change.
  function listen(): void {
    const unsubscribe = client.subscribe(
      { query: print(ChangesDocument) },
      {
        next({ errors }) {
          if (errors) {
            lose();
            return;
          }
          unsubscribe();
          noteChange();
          clearTimeout(burst);
          burst = setTimeout(() => {
            listen();
            noteChange();
          }, BURST);
        },
        error: lose,
        complete: () => null,
      },
    );
  }

  function close(): void {
    closed = true;
    clearTimeout(silence);
    clearTimeout(burst);
    Promise.resolve(client.dispose()).catch(() => null);
  }

  function lose(): void {
    if (closed) return;
    close();
    onLost();
  }

  return close;
}

/** Follows the ledger's events, and reconnects for ever, until the returned function is called. */
export function followLedger(): () => void {
  let failures = 0;
  let retry: number | undefined;
  let close = connect(onOpen, onLost);

  function onOpen(): void {
    if (failures > 0) refreshAll();
    else noteChange();
    failures = 0;
    connection.set('open');
  }

  function onLost(): void {
    connection.set('lost');
    noteChange();
    const pause = Math.min(500 * 2 ** failures++, LONGEST_PAUSE);
    retry = setTimeout(() => (close = connect(onOpen, onLost)), pause);
  }

  return () => {
    clearTimeout(retry);
    close();
    connection.set('connecting');
  };
}
