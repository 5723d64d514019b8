import { once } from 'node:events';
import { createServer } from 'node:https';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listen } from '../../electron/system/listen';
import { generateCertificates, PASSPHRASE } from '../support/certificates';
import { runCli, startCli } from '../support/cli';
import { closing, scratchFolder } from '../support/core';
import { runCorrected } from '../support/corrected-command';
import { startGuardedAgent, startOAuthAgent, UNKNOWN_CALLER } from '../support/guarded-agent';
import { browse, DESKTOP_CLIENT, SERVICE, startIdentityProvider } from '../support/identity-provider';
import { startSdkAgent } from '../support/sdk-agent';
import { searchFolder } from '../support/search-folder';
import { NO_SECRET_SERVICE, startSecretService } from '../support/secret-service';

const KEY = 'gate-Birch-61d7ae02';
const SUCCESS = { status: 0, stdout: expect.stringContaining('hello') };

test('a key and client credentials come from the environment, and their places from the card', async () => {
  const home = scratchFolder();
  const env = { ...NO_SECRET_SERVICE, GATE: KEY, CLIENT: SERVICE.clientSecret };
  const card = { securitySchemes: { gate: { apiKeySecurityScheme: { location: 'query', name: 'gate' } } } };
  const keyed = closing(
    await startGuardedAgent((_, query) => (query.get('gate') === KEY ? undefined : UNKNOWN_CALLER), { card }),
  );
  const provider = closing(await startIdentityProvider());
  const oauth = closing(await startOAuthAgent(provider));
  const send = (...args: string[]) => runCli(['send', ...args], { home, env });

  expect(await send(keyed.url, 'hello', '--api-key-env', 'GATE')).toMatchObject(SUCCESS);
  expect(await send(keyed.url, 'hello')).toMatchObject({ status: 1 });
  expect(await send(keyed.url, `use ${KEY}`, '--api-key-env', 'GATE')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--allow-secret'),
  });
  const mistaken = await send(keyed.url, 'hello', '--api-key-env', KEY);
  expect(mistaken).toMatchObject({ status: 2, stderr: expect.stringContaining('name of an environment variable') });
  expect(mistaken.stderr).not.toContain(KEY);
  expect(
    await send(oauth.url, 'hello', '--client-id', SERVICE.clientId, '--client-secret-env', 'CLIENT'),
  ).toMatchObject(SUCCESS);
  const narrow = await send(
    oauth.url,
    'hello',
    '--client-id',
    SERVICE.clientId,
    '--client-secret-env',
    'CLIENT',
    '--scope',
    'trails:book',
  );
  expect(await runCorrected(narrow.stderr, { home, env })).toMatchObject({
    stdout: expect.stringContaining('completed'),
  });
  expect(searchFolder(home, [KEY, SERVICE.clientSecret, ...provider.secrets])).toEqual([]);
});

test('a header goes from an https card down to http only with --allow-origin', async () => {
  const certificates = generateCertificates();
  onTestFinished(certificates.remove);
  const seen: unknown[] = [];
  const plain = closing(await startGuardedAgent((headers) => void seen.push(headers['x-team'])));
  const supportedInterfaces = [{ url: plain.addresses.jsonrpc, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  const tls = {
    key: certificates.read('server.key'),
    cert: certificates.read('server.pem'),
    clientCa: certificates.read('ca.pem'),
  };
  const front = closing(await startSdkAgent({ tls, card: { supportedInterfaces } }));
  const args = [
    'send',
    front.url,
    'hello',
    '-H',
    'X-Team: blue',
    '--cert',
    certificates.path('client.p12'),
    '--passphrase-env',
    'PASS',
  ];
  // The CA is trusted the way a system's root is.
  const env = { PASS: PASSPHRASE, NODE_EXTRA_CA_CERTS: certificates.path('ca.pem') };

  expect(await runCli(args, { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`--allow-origin ${plain.url}`),
  });
  expect(seen).toEqual([]);
  expect(await runCli([...args, '--allow-origin', plain.url], { env })).toMatchObject(SUCCESS);
  expect(seen).toEqual(['blue']);
  expect(await runCli(args, { env: { PASS: 'guess' } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('passphrase'),
  });
});

test('an agent that wants a client certificate earns a command with one, however it refuses', async () => {
  const certificates = generateCertificates();
  onTestFinished(certificates.remove);
  const { read, path } = certificates;
  const [key, cert, ca] = [read('server.key'), read('server.pem'), read('ca.pem')];
  const { url, addresses } = closing(await startSdkAgent({ tls: { key, cert, clientCa: ca } }));
  const older = createServer({ key, cert, ca, requestCert: true, maxVersion: 'TLSv1.2' });
  const olderPort = await listen(older, '127.0.0.1', 0);
  onTestFinished(() => void older.close());
  const env = { NODE_EXTRA_CA_CERTS: path('ca.pem') };
  const adviceOn = async (...args: string[]) => (await runCli(['send', ...args], { env })).stderr;

  const [forCard, ...others] = await Promise.all([
    adviceOn(url, 'hello'),
    adviceOn(url, 'hello', '--url', addresses.jsonrpc),
    adviceOn(`https://127.0.0.1:${olderPort}`, 'hello'),
  ]);
  for (const advice of others) expect(advice).toMatch(/ --cert CERT\.pem --key KEY\.pem\n$/);
  const filledIn = forCard.replace('CERT.pem', path('client.pem')).replace('KEY.pem', path('client.key'));
  expect(await runCorrected(filledIn, { env })).toMatchObject({ stdout: expect.stringContaining('hello') });

  const foreign = generateCertificates();
  onTestFinished(foreign.remove);
  const refused = await adviceOn(
    url,
    'hello',
    '--cert',
    foreign.path('client.pem'),
    '--key',
    foreign.path('client.key'),
  );
  expect(refused).toContain('hello --cert CERT.pem --key KEY.pem\n');
});

describe.runIf(process.platform === 'linux')('a device sign-in', () => {
  async function signInTwice(env: Record<string, string>) {
    const home = scratchFolder();
    const provider = closing(await startIdentityProvider());
    const { url } = closing(await startOAuthAgent(provider));
    const running = startCli(['send', url, 'hello', '--client-id', DESKTOP_CLIENT, '--device'], { home, env });
    const [prompt] = await once(running.child.stderr, 'data');
    await browse(/http\S+/.exec(prompt)![0]);
    const first = await running.finished;
    const second = await runCli(['send', url, 'hello'], { home, env });
    expect(first).toMatchObject(SUCCESS);
    expect(searchFolder(home, provider.secrets)).toEqual([]);
    return { first, second };
  }

  test('serves the next command through the Secret Service', async () => {
    const { first, second } = await signInTwice(closing(await startSecretService()).env);
    expect(first.stderr).not.toContain('keychain');
    expect(second).toMatchObject(SUCCESS);
  });

  test('is forgotten without a keychain, and says so', async () => {
    const { first, second } = await signInTwice(NO_SECRET_SERVICE);
    expect(first.stderr).toContain('secrets stay in memory');
    expect(second.status).toBe(1);
  });
});
