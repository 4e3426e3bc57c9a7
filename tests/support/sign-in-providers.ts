import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { startReceiver } from './receiver';

/** A certified OpenID Connect provider on loopback. It signs in `person` without asking, or refuses if there is none. */
export async function startOidcServer(relevoUrl) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'relevo', client_secret: 'secret', redirect_uris: [`${relevoUrl}/api/auth/callback/oidc`] }],
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => oidc.person }),
  });

  async function interact(request, response) {
    if (!oidc.person) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = oidc.person.sub;
    const grant = new provider.Grant({ accountId, clientId: 'relevo' });
    grant.addOIDCScope('openid profile email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const serve = provider.callback();
  server.on('request', (request, response) =>
    (request.url.startsWith('/interaction/') ? interact : serve)(request, response),
  );

  const oidc = {
    person: undefined,
    env: { AUTH_OIDC_ISSUER: issuer, AUTH_OIDC_ID: 'relevo', AUTH_OIDC_SECRET: 'secret', AUTH_OIDC_NAME: 'Acme ID' },
    close: () => server.close().closeAllConnections(),
  };
  return oidc;
}

/** Answers the four calls of a sign-in as GitHub Enterprise Server's documentation describes them. */
export async function startGitHubStandIn() {
  const github = await startReceiver(({ path }, response) => {
    const { pathname, searchParams } = new URL(path, 'http://localhost');
    if (pathname === '/login/oauth/authorize') {
      const back = new URLSearchParams({ code: 'code', state: searchParams.get('state') });
      return void response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${back}` }).end();
    }
    const answer = {
      '/login/oauth/access_token': { access_token: 'token', token_type: 'bearer', scope: 'read:user,user:email' },
      '/api/v3/user': { id: github.person.id, login: 'someone', email: null },
      '/api/v3/user/emails': github.person.emails,
    }[pathname];
    response.writeHead(answer ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  github.env = {
    AUTH_GITHUB_ID: 'relevo',
    AUTH_GITHUB_SECRET: 'secret',
    AUTH_GITHUB_ENTERPRISE_URL: new URL(github.url).origin,
  };
  return github;
}
