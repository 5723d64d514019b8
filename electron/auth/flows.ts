import * as oauth from 'openid-client';
import type { OAuthCredential } from '../../shared/auth/credential';
import type { PendingSignIn } from '../../shared/auth/sign-in';
import { httpUrl } from '../../shared/hosts';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { timeLimit } from '../system/time-limit';
import type { OAuthClient } from './oauth-client';
import { listenForRedirect } from './redirect-listener';

const WAIT_MINUTES = 15;

export interface SignInRequest {
  address: string;
  id: string;
  credential: OAuthCredential;
  allowOrigins?: string[];
  /** Called once, when the flow needs the user. */
  onWaiting(pending: PendingSignIn): void;
  signal?: AbortSignal;
}

type Flow = (
  client: OAuthClient,
  wait: (pending: Omit<PendingSignIn, 'id'>) => void,
  signal: AbortSignal,
) => Promise<OAuthCredential>;

const authorizationCode: Flow = async (client, wait, signal) => {
  client.require('authorizationUrl');
  const configuration = client.configuration();
  const verifier = oauth.randomPKCECodeVerifier();
  const state = oauth.randomState();
  const challenge = await oauth.calculatePKCECodeChallenge(verifier);
  const listener = await listenForRedirect(state, client.credential.redirectPort ?? 0, signal);
  try {
    const url = oauth.buildAuthorizationUrl(configuration, {
      ...client.parameters,
      // OpenID Connect Core, section 11: without it, no refresh token is issued.
      ...(client.credential.scopes.includes('offline_access') && { prompt: 'consent' }),
      redirect_uri: listener.uri,
      code_challenge: challenge,
      code_challenge_method: 'S256',
      state,
    });
    wait({ url: url.href, redirectUri: listener.uri });
    const returned = await listener.arrival;
    if (!client.knowsIssuer) returned.searchParams.delete('iss');
    const checks = { pkceCodeVerifier: verifier, expectedState: state };
    return client.withTokens(await client.call((current) => oauth.authorizationCodeGrant(current, returned, checks)));
  } finally {
    listener.close();
  }
};

const deviceCode: Flow = async (client, wait, signal) => {
  client.require('deviceAuthorizationUrl');
  const device = await client.call((configuration) =>
    oauth.initiateDeviceAuthorization(configuration, client.parameters),
  );
  const url = httpUrl(device.verification_uri_complete ?? device.verification_uri);
  if (!url) throw new UserError('The provider gave no http or https page on which to enter the code.', 'sign-in');
  wait({ url: url.href, userCode: device.user_code });
  return client.withTokens(
    await client.call((configuration) =>
      oauth.pollDeviceAuthorizationGrant(configuration, device, undefined, { signal }),
    ),
  );
};

const FLOWS = { authorizationCode, deviceCode, clientCredentials: (client: OAuthClient) => client.clientCredentials() };

/** Runs an OAuth flow to its end and saves the tokens as the agent's sign-in. */
export async function signIn(core: Core, request: SignInRequest): Promise<void> {
  const { address, id, credential } = request;
  const timeout = timeLimit(WAIT_MINUTES * 60);
  const signal = request.signal ? AbortSignal.any([timeout, request.signal]) : timeout;
  core.secrets.remember([credential.clientSecret ?? '']);
  const context = { agent: address, allowed: await core.access.allowedOrigins(address, request.allowOrigins), signal };
  const keeper = await core.access.tokens();
  const signedIn = await keeper
    .withClient(credential, context, async (client) => {
      await client.discover();
      return FLOWS[credential.grant](client, (pending) => request.onWaiting({ id, ...pending }), signal);
    })
    .catch((error: unknown) => {
      throw timeout.aborted
        ? new UserError(`The sign-in was not finished within ${WAIT_MINUTES} minutes.`, 'sign-in')
        : error;
    });
  await core.access.profiles.save(address, id, signedIn);
}
