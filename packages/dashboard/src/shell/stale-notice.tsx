import type { ReactNode } from 'react';
import { Notice } from '../ui/notice.tsx';
import { Time } from '../ui/time.tsx';

/** `answering`: queries still get through, as behind a proxy that passes no WebSocket. */
export function StaleNotice({ asOf, answering }: { asOf: string; answering: boolean }): ReactNode {
  return (
    <div className="stale">
      <Notice tone="warn" shape="bolt" role="alert">
        <strong>Stale.</strong>{' '}
        {answering ? (
          'The live connection is lost, so this page may lag behind the ledger.'
        ) : (
          <>
            The ledger does not answer. This is how things stood on <Time at={asOf} format="full" />
            .
          </>
        )}{' '}
        Reconnecting…
      </Notice>
    </div>
  );
}
