import type { ReactNode } from 'react';

/** Someone's own words: line breaks are kept, and their writing direction stays inside. */
export function Reason({ text }: { text: string }): ReactNode {
  return <bdi className="reason">{text}</bdi>;
}
