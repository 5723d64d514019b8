import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import tls from 'node:tls';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { handlers as relayHandlers } from '../../electron/relay/relay-handlers';
import { BINDINGS, type Binding } from '../../shared/protocol/wire';
import { generateCertificates, PASSPHRASE, type Certificates } from '../support/certificates';
import { PROXY_PASSWORD, startProxy } from '../support/proxy';
import { startServing } from '../support/relay';
import { startSdkAgent, type SdkAgentOptions } from '../support/sdk-agent';
import { searchFolder } from '../support/search-folder';
import { NO_SECRET_SERVICE } from '../support/secret-service';
import { COMPLETED, openSignInWorkspace, type SignInWorkspace } from '../support/sign-in-workspace';

let certificates: Certificates;
let lens: SignInWorkspace;

beforeAll(() => {
  Object.assign(process.env, NO_SECRET_SERVICE);
  certificates = generateCertificates();
});
afterAll(() => certificates.remove());
beforeEach(() => void (lens = openSignInWorkspace()));
afterEach(async () => {
  vi.unstubAllEnvs();
  expect(
    searchFolder(lens.home, [PASSPHRASE, PROXY_PASSWORD, certificates.read('client.key').toString().split('\n')[2]!]),
  ).toEqual([]);
  await lens.close();
});

const file = (name: string) => ({ name, content: certificates.read(name).toString('base64') });
const serving = (name: string) => ({ key: certificates.read(`${name}.key`), cert: certificates.read(`${name}.pem`) });

async function start(options?: SdkAgentOptions) {
  const agent = await startSdkAgent(options);
  onTestFinished(() => agent.close());
  const address = agent.url;
  // With a URL of its own, a call needs no card.
  const call = (binding: Binding) => lens.send(address, { binding, url: agent.addresses[binding] });
  const outcomes = (): Promise<string[]> =>
    Promise.all(
      BINDINGS.map((binding) =>
        call(binding).then(
          ({ outcome }) => outcome,
          ({ message }) => message,
        ),
      ),
    );
  return { ...agent, address, call, outcomes };
}

const everywhere = (expected: string | RegExp) => BINDINGS.map(() => expect.stringMatching(expected));

describe('TLS', () => {
  test.each([
    ['PEM files in any order', ['client.key', 'client.pem'], undefined],
    ['an encrypted PEM key', ['client.pem', 'locked.key'], PASSPHRASE],
    ['PKCS#12', ['client.p12'], PASSPHRASE],
  ])('mutual TLS passes on every binding from %s', async (_name, names, passphrase) => {
    const { address, outcomes, call } = await start({
      tls: { ...serving('server'), clientCa: certificates.read('ca.pem') },
    });
    await lens.auth.setAuthority({ address, file: file('ca.pem') });
    expect(await outcomes()).toEqual(everywhere(/client certificate/));
    await lens.auth.setClientCertificate({ address, files: names.map(file), passphrase });
    expect(await outcomes()).toEqual(everywhere(COMPLETED));
    for (const binding of BINDINGS) {
      const { tls } = (await call(binding)).exchanges[0]!.response!;
      expect(tls).toMatchObject({ protocol: 'TLSv1.3', subject: 'CN=server', issuer: 'CN=Lens-test-CA' });
    }
  });

  test('a private CA is refused by default, and trusting it or not checking counts for one agent only', async () => {
    const [first, second] = [await start({ tls: serving('server') }), await start({ tls: serving('server') })];
    await lens.auth.setInsecure({ address: first.address, insecure: true });
    expect(await first.outcomes()).toEqual(everywhere(COMPLETED));
    expect((await first.call('grpc')).exchanges[0]!.response!.tls!.problem).toMatch(/UNABLE_TO_VERIFY/);
    expect(await second.outcomes()).toEqual(everywhere(/unknown CA/));
  });

  test("the system's roots are trusted", async () => {
    const system = [certificates.read('ca.pem').toString()];
    const stores = vi.spyOn(tls, 'getCACertificates').mockImplementation((store) => (store === 'system' ? system : []));
    onTestFinished(() => stores.mockRestore());
    const { address, outcomes } = await start({ tls: serving('server') });
    // Roots are read once for each CA that is given, and this one vouches for nothing.
    await lens.auth.setAuthority({ address, file: file('client.pem') });
    expect(await outcomes()).toEqual(everywhere(COMPLETED));
  });

  test('a tap passes mutual TLS on every binding, but does not lend a saved certificate unasked', async () => {
    const { address } = await start({ tls: { ...serving('server'), clientCa: certificates.read('ca.pem') } });
    const through = (url: string) =>
      Promise.all(BINDINGS.map(async (binding) => (await lens.send(url, { binding })).outcome));
    const { path } = certificates;
    const identity = ['--cert', path('client.pem'), '--key', path('client.key')];
    const command = await startServing(['tap', address, '--ca', path('ca.pem'), ...identity, '--json']);
    expect(await through(command.url)).toEqual(BINDINGS.map(() => COMPLETED));
    await command.stop();

    const relay = relayHandlers(lens.core);
    await lens.auth.setAuthority({ address, file: file('ca.pem') });
    await lens.auth.setClientCertificate({ address, files: ['client.pem', 'client.key'].map(file) });
    const lending = await relay.startTap({ agent: address, withCertificate: true });
    expect(lending.warnings).toEqual([expect.stringContaining('can call the agent as you')]);
    expect(await through(lending.url)).toEqual(BINDINGS.map(() => COMPLETED));
    const { url } = await relay.startTap({ agent: address });
    // The agent's refusal arrives as an alert or as a closed connection, and the tap passes on either.
    const status = await fetch(`${url}/.well-known/agent-card.json`).then(
      (reply) => reply.status,
      () => 'cut',
    );
    expect([502, 'cut']).toContain(status);
  });

  test('an expired certificate, on either side, and a wrong passphrase name their cause', async () => {
    const { address, outcomes } = await start({ tls: serving('expired') });
    await lens.auth.setAuthority({ address, file: file('ca.pem') });
    expect(await outcomes()).toEqual(everywhere(/certificate of .* has expired/));
    const use = (names: string[], passphrase?: string) =>
      lens.auth.setClientCertificate({ address, files: names.map(file), passphrase });
    await expect(use(['expired.pem', 'expired.key'])).rejects.toThrow(/client certificate \(CN=expired\) expired on/);
    await expect(use(['client.p12'], 'guess')).rejects.toThrow('The passphrase of the PKCS#12 file is wrong.');
    await expect(use(['client.pem', 'locked.key'], 'guess')).rejects.toThrow(/passphrase.*wrong/);
    await expect(use(['client.pem', 'locked.key'])).rejects.toThrow('The private key needs a passphrase.');
    await expect(use(['client.pem', 'server.key'])).rejects.toThrow(/does not belong/);
    await expect(use(['client.pem'])).rejects.toThrow(/no private key/);
  });
});

test.each(['resetAndDestroy', 'destroy'] as const)(
  'a server that hangs up before the handshake (%s) fails the call only',
  async (hangUp) => {
    const server = createServer((socket) => socket[hangUp]());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
    for (const binding of BINDINGS)
      expect((await lens.send(url, { binding, url })).outcome).toMatch(/closed the connection|handshake/);
  },
);

describe('a proxy', () => {
  test.each([
    ['http', 'http'],
    ['http', 'https'],
    ['https', 'http'],
    ['https', 'https'],
  ])('on %s, from the setting, carries every binding to an agent on %s', async (own, agents) => {
    const secure = agents === 'https';
    const proxy = await startProxy(own === 'https' ? serving('server') : undefined);
    onTestFinished(proxy.close);
    const { address, outcomes, port, grpcPort } = await start(secure ? { tls: serving('server') } : {});
    await lens.auth.setAuthority({ address, file: file('ca.pem') });
    await lens.auth.setProxy({ mode: 'manual', url: proxy.url });
    expect(await outcomes()).toEqual(everywhere(COMPLETED));
    expect(proxy.passed).toContain(`${secure ? 'CONNECT' : 'POST'} 127.0.0.1:${port}`);
    expect(proxy.passed).toContain(`CONNECT 127.0.0.1:${grpcPort}`);

    await lens.auth.setProxy({ mode: 'manual', url: proxy.url.replace('scout', 'stranger') });
    expect(await outcomes()).toEqual(everywhere(/proxy at .* wants a valid user name/));
    proxy.close();
    expect(await outcomes()).toEqual(everywhere(/proxy.*cannot be reached/));
  });

  test('from HTTPS_PROXY is used unless NO_PROXY says otherwise', async () => {
    const proxy = await startProxy();
    onTestFinished(proxy.close);
    const { address, outcomes, grpcPort } = await start({ tls: serving('server') });
    await lens.auth.setAuthority({ address, file: file('ca.pem') });
    vi.stubEnv('https_proxy', '').stubEnv('HTTPS_PROXY', proxy.url).stubEnv('no_proxy', 'a.test, localhost');
    expect(await outcomes()).toEqual(everywhere(COMPLETED));
    expect(proxy.passed).toEqual([]);
    vi.stubEnv('no_proxy', 'a.test');
    expect(await outcomes()).toEqual(everywhere(COMPLETED));
    expect(proxy.passed).toContain(`CONNECT 127.0.0.1:${grpcPort}`);
  });
});

test.each(['127.0.0.1', '::1'])('localhost reaches an agent that listens only on %s', async (host) => {
  const { port, grpcPort, addresses } = await start({ host });
  for (const binding of BINDINGS) {
    const url =
      binding === 'grpc'
        ? `http://localhost:${grpcPort}`
        : `http://localhost:${port}${new URL(addresses[binding]).pathname}`;
    expect((await lens.send(`localhost:${port}`, { binding, url })).outcome).toBe(COMPLETED);
  }
});

test('a gRPC agent that was down is reached as soon as it is up', async () => {
  const { call, close, grpcPort } = await start();
  expect((await call('grpc')).outcome).toBe(COMPLETED);
  await close();
  await vi.waitFor(async () => expect((await call('grpc')).outcome).toMatch(/refused/), 10_000);
  await start({ grpcPort });
  expect((await call('grpc')).outcome).toBe(COMPLETED);
});
