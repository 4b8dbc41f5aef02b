import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { formatNumber } from '../text/numbers.ts';

const MAX_LINKS = 20;

/** Separates links with commas. Each is a pair of label and path. */
export function LinkList({ links }: { links: readonly (readonly [string, string])[] }): ReactNode {
  return (
    <>
      {links.slice(0, MAX_LINKS).map(([label, path], index) => (
        <Fragment key={path}>
          {index > 0 && ', '}
          <Link href={path}>{label}</Link>
        </Fragment>
      ))}
      {links.length > MAX_LINKS && ` and ${formatNumber(links.length - MAX_LINKS)} more`}
    </>
  );
}
