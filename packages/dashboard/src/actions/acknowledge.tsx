import type { ReactNode } from 'react';
import { request } from '../api/request.ts';
import { AcknowledgeIncidentDocument } from '../generated/graphql.ts';
import { Action } from './action.tsx';

interface Props {
  readonly incident: { id: string; resolvedAt?: string | null; acknowledgement: object | null };
}

export function Acknowledge({ incident: { id, resolvedAt, acknowledgement } }: Props): ReactNode {
  if (resolvedAt || acknowledgement) return null;
  return (
    <Action
      verb="Acknowledge"
      subject={`incident ${id}`}
      effect="Stops its reminders until it has news. It resolves by itself, once every cohort has recovered."
      act={(reason) => request(AcknowledgeIncidentDocument, { id, reason })}
    />
  );
}
