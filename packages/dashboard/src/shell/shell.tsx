import { type ReactNode, useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { ReasonDialog } from '../actions/reason-dialog.tsx';
import { connection, followLedger } from '../api/live.ts';
import { useQuery } from '../api/use-query.ts';
import { PulseDocument, type PulseQuery } from '../generated/graphql.ts';
import { setClock, useClockIsSet } from '../state/clock.ts';
import { useStore } from '../state/store.ts';
import { Loaded } from '../ui/loaded.tsx';
import { CrashBoundary } from './crash-boundary.tsx';
import { Routes } from './routes.tsx';
import { StaleNotice } from './stale-notice.tsx';
import { TopBar } from './top-bar.tsx';
import { RoleContext } from './viewer.ts';
import { Warnings } from './warnings.tsx';

/** What surrounds every page. Nothing is drawn before the ledger's clock is known. */
export function Shell(): ReactNode {
  const pulse = useQuery(PulseDocument, {});
  const { data } = pulse;
  useEffect(() => {
    if (data) setClock(data.now);
  }, [data]);

  if (useClockIsSet() && data) return <Frame pulse={data} failing={pulse.error !== undefined} />;
  return (
    <main>
      <Loaded query={pulse}>{() => null}</Loaded>
    </main>
  );
}

function Frame({ pulse, failing }: { pulse: PulseQuery; failing: boolean }): ReactNode {
  useEffect(() => followLedger(), []);
  const socket = useStore(connection);
  const stale = failing || socket === 'lost';

  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <RoleContext value={pulse.viewer.role}>
      <TopBar viewer={pulse.viewer} link={stale ? 'lost' : socket} />
      <main id="main" ref={main} tabIndex={-1} data-stale={stale}>
        {stale && <StaleNotice asOf={pulse.now} answering={!failing} />}
        {!failing && <Warnings pulse={pulse} />}
        <CrashBoundary key={path}>
          <Routes />
        </CrashBoundary>
      </main>
      <ReasonDialog />
    </RoleContext>
  );
}
