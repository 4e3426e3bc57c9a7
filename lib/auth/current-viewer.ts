import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { cache } from 'react';
import type { Tenant } from '../tenancy/tenant';
import { auth } from './next-auth';
import { PATH_HEADER, returnPath } from './return-path';
import { viewerOfSession, type Viewer } from './sessions';

/** The cookie only names a session. Whether that still stands is asked of the database, once for each request. */
export const viewerIfSignedIn = cache(async (): Promise<Viewer | undefined> => {
  const sessionId = (await auth())?.sessionId;
  return sessionId ? viewerOfSession(sessionId) : undefined;
});

export async function currentViewer(): Promise<Viewer> {
  const viewer = await viewerIfSignedIn();
  return viewer ?? redirectToSignIn();
}

export async function redirectToSignIn(): Promise<never> {
  redirect(`/sign-in?${new URLSearchParams({ next: returnPath((await headers()).get(PATH_HEADER)) })}`);
}

/** The workspace that a page or action works in. A stranger is sent to sign in. */
export async function currentTenant(): Promise<Tenant> {
  return (await currentViewer()).tenant;
}
