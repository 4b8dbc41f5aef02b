import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { signOut } from '../api/session.ts';
import type { PulseQuery } from '../generated/graphql.ts';
import { Badge } from '../status/badge.tsx';
import type { Look } from '../status/looks.ts';
import logo from './logo.svg';
import { Preferences } from './preferences.tsx';

const SECTIONS = [
  ['Overview', '/', /^\/$/],
  ['Jobs', '/jobs', /^\/(jobs|runs)/],
  ['Experiments', '/experiments', /^\/experiments/],
  ['Incidents', '/incidents', /^\/incidents/],
] as const;

const LINK = {
  connecting: { label: 'Connecting', shape: 'clock', tone: 'quiet' },
  open: { label: 'Live', shape: 'ring', tone: 'good' },
  lost: { label: 'Stale', shape: 'bolt', tone: 'warn' },
} satisfies Record<string, Look>;

interface Props {
  readonly viewer: PulseQuery['viewer'];
  readonly link: keyof typeof LINK;
}

export function TopBar({ viewer, link }: Props): ReactNode {
  const [path] = useLocation();
  const [stuck, setStuck] = useState(false);
  return (
    <header className="top-bar">
      <a className="skip" href="#main">
        Skip to the content
      </a>
      <span className="brand">
        <img src={logo} alt="" width={22} height={22} />
        Runledger
      </span>
      <nav aria-label="Sections">
        {SECTIONS.map(([label, href, pattern]) => (
          <Link key={href} href={href} aria-current={pattern.test(path) ? 'page' : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <span className="link-state" role="status" aria-label="Connection">
        <Badge look={LINK[link]} />
      </span>
      <div className="inline account">
        <Preferences />
        <span className="muted" title={`Role: ${viewer.role}`}>
          {viewer.name}
        </span>
        <button onClick={() => void signOut().then((done) => setStuck(!done))}>
          {stuck ? 'Still signed in. Try again' : 'Sign out'}
        </button>
      </div>
    </header>
  );
}
