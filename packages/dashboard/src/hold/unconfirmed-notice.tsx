import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { UNCONFIRMED } from '../status/appearance.ts';
import { pluralise } from '../text/numbers.ts';
import { heldCohortsPath } from '../text/paths.ts';
import { Notice } from '../ui/notice.tsx';

interface Props {
  readonly experiment: string;
  readonly count: number;
}

export function UnconfirmedNotice({ experiment, count }: Props): ReactNode {
  if (count === 0) return null;
  return (
    <Notice tone={UNCONFIRMED.tone} shape={UNCONFIRMED.shape}>
      <strong>{UNCONFIRMED.label}.</strong> A target may still serve{' '}
      <Link href={heldCohortsPath(experiment)}>{pluralise(count, 'rolled-back cohort')}</Link>.
    </Notice>
  );
}
