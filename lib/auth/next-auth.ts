import NextAuth, { CredentialsSignin } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { SECOND } from '../platform/duration';
import { keys } from '../platform/keys';
import { log } from '../platform/log';
import { settings } from '../platform/settings';
import { checkCredentials, credentialsInput } from './check-credentials';
import { endSession, SESSION_LIFETIME, startSession } from './sessions';

declare module 'next-auth' {
  interface Session {
    sessionId?: string;
  }
}

const password = Credentials({
  async authorize(given) {
    const id = await checkCredentials(credentialsInput.parse(given));
    return id ? { id } : null;
  },
});

// A function, so that a build reads neither settings nor keys.
export const { auth, signIn, signOut } = NextAuth(() => ({
  secret: keys().AUTH_SECRET,
  // No link or redirect is made from the host that a request names.
  trustHost: true,
  useSecureCookies: settings().RELEVO_URL.startsWith('https:'),
  session: { strategy: 'jwt', maxAge: SESSION_LIFETIME / SECOND },
  providers: [password],
  callbacks: {
    jwt: async ({ token, user }) => (user?.id ? { sessionId: await startSession(user.id) } : token),
    session: ({ session, token }) => ({ expires: session.expires, sessionId: token.sessionId as string }),
  },
  logger: {
    error(error) {
      if (!(error instanceof CredentialsSignin)) log().warn({ error }, 'A session could not be read or started');
    },
  },
}));

/** The row is deleted here, not in next-auth's signOut event, which would report success even if that failed. */
export async function signOutAndEndSession(): Promise<void> {
  const sessionId = (await auth())?.sessionId;
  if (sessionId) await endSession(sessionId);
  await signOut({ redirect: false });
}
