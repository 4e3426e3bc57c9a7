'use client';

import { createContext, use, type ReactNode } from 'react';
import { hasRole, type Role } from '@/lib/tenancy/roles';

type Access = { workspaceId: string; role: Role };

/** The least role that is offered something: `member` unless given. What concerns only the user needs `viewer`. */
export type Needs = { needs?: Role };

/** Absent outside the dashboard, where no role applies. */
export const AccessContext = createContext<Access | undefined>(undefined);

export function AccessProvider({ children, ...access }: Access & { children: ReactNode }): ReactNode {
  return <AccessContext value={access}>{children}</AccessContext>;
}

export function useIsAllowed(needs: Role = 'member'): boolean {
  const access = use(AccessContext);
  return !access || hasRole(access, needs);
}

/** Hides what the user could not do anyway. The children still reach the browser, so this guards no secret. */
export function IfAllowed({ needs, children }: Needs & { children: ReactNode }): ReactNode {
  return useIsAllowed(needs) && children;
}
