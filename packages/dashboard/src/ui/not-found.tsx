import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Page } from './page.tsx';

const PRUNED = ['run', 'incident'];

export function NotFound({ kind, name }: { kind: string; name: string }): ReactNode {
  return (
    <Page title={`No such ${kind}`}>
      <p className="card empty">
        This ledger has no {kind} <code>{name}</code> that your key covers.{' '}
        {PRUNED.includes(kind) && 'An old one may be past the retention. '}
        <Link href="/">Go to the overview</Link>
      </p>
    </Page>
  );
}
