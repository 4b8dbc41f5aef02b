import { createContext, use } from 'react';
import type { Role } from '../generated/graphql.ts';

export const RoleContext = createContext<Role>('READER');

/** Only decides what is offered. The ledger decides what is allowed. */
export function useMay(role: Role): boolean {
  const own = use(RoleContext);
  return own === role || own === 'ADMIN';
}
