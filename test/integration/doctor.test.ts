import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { handlers } from '../../electron/doctor/doctor-handlers';
import type { Core } from '../../electron/engine/core';
import { applyChange } from '../../shared/doctor/apply-change';
import { diagnoseConnect } from '../../shared/doctor/diagnose-connect';
import { BINDING_NAMES } from '../../shared/card/read-interfaces';
import { BINDINGS, VERSIONS, type Binding, type Version } from '../../shared/protocol/wire';
import { card03, card10, startSite } from '../support/cards';
import { generateCertificates } from '../support/certificates';
import { runCli } from '../support/cli';
import { sending, writeFiles } from '../support/collection-files';
import { closing, requestOf, scratchFolder, testCore } from '../support/core';
import { runCorrected } from '../support/corrected-command';
import { startGateway } from '../support/gateway';
import { startGuardedAgent, UNKNOWN_CALLER } from '../support/guarded-agent';
import { startSdkAgent, type SdkAgentOptions } from '../support/sdk-agent';

const CARD_PATH = '/.well-known/agent-card.json';
const certificates = generateCertificates();
const tls = { key: certificates.read('server.key'), cert: certificates.read('server.pem') };
afterAll(() => certificates.remove());

const sdkAgent = async (options?: SdkAgentOptions) => closing(await startSdkAgent(options));
const everyInterface = VERSIONS.flatMap((version) => BINDINGS.map((binding) => [binding, version] as const));
const httpInterfaces = everyInterface.filter(([binding]) => binding !== 'grpc');

function cardAt(url: string, binding: Binding = 'jsonrpc', version: Version = '1.0', more = {}) {
  const name = BINDING_NAMES[binding];
  return version === '0.3'
    ? card03({ url, preferredTransport: name })
    : card10({ supportedInterfaces: [{ url, protocolBinding: name, protocolVersion: version, ...more }] });
}

/** The address of a site that serves nothing but this card. */
async function served(card: object) {
  const site = closing(await startSite());
  site.pages[CARD_PATH] = { body: card };
  return site.url;
}

/** The address of a server of ours that has just stopped. */
async function stoppedServer() {
  const site = await startSite();
  site.close();
  return site.url;
}

async function consult(core: Core, asked: Parameters<typeof requestOf>[0]) {
  const request = requestOf(asked);
  const { recordingId, outcome } = await core.calls.run(request);
  const diagnosis = await handlers(core).diagnose({ recordingId });
  return {
    ...diagnosis,
    rules: outcome.findings.map(({ rule }) => rule),
    findings: outcome.findings,
    /** The state that the task reaches with a remedy. */
    async cured(rank = 0) {
      const again = (await core.calls.run(applyChange(request, diagnosis!.remedies[rank]!.change))).outcome;
      return again.task?.state ?? again.problem?.message;
    },
  };
}

describe.each(everyInterface)('on %s %s', (binding, version) => {
  const other = version === '1.0' ? '0.3' : '1.0';

  test('a healthy call gets no diagnosis, and nor does a plain error', async () => {
    const target = { agent: (await sdkAgent()).url, binding, version };
    const core = testCore();
    expect((await consult(core, target)).cause).toBeUndefined();
    expect((await consult(core, { ...target, operation: 'GetTask', params: { id: 'none' } })).cause).toBeUndefined();
  });

  test('a version that the card does not offer is named', async () => {
    const { url } = await sdkAgent({ versions: [other] });
    const visit = await consult(testCore(), { agent: url, binding, version });
    expect([visit.cause, visit.rules]).toEqual(['version-not-offered', ['client/undeclared-version']]);
    expect(await visit.cured()).toBe('completed');
  });

  test('a card that gives the wrong version is cured by the other', async () => {
    const { addresses } = await sdkAgent({ versions: [other] });
    const visit = await consult(testCore(), { agent: await served(cardAt(addresses[binding], binding, version)) });
    const cause = {
      rest: 'wrong-route',
      jsonrpc: 'version-mislabelled',
      grpc: version === '1.0' ? 'release-candidate' : 'version-mislabelled',
    };
    expect([visit.cause, visit.rules]).toEqual([
      expect.stringMatching(`${cause[binding]}|version-mislabelled`),
      ['card/interface-mismatch'],
    ]);
    expect([visit.look, visit.remedies![0]!.label]).toEqual(['grid', `Resend as ${other}`]);
    expect(await visit.cured()).toBe('completed');
  });

  test('https in the card of a cleartext port is cured by leaving TLS out', async () => {
    const address = (await sdkAgent()).addresses[binding].replace(/^(http:\/\/)?/, 'https://');
    const visit = await consult(testCore(), { agent: await served(cardAt(address, binding, version)) });
    expect([visit.cause, await visit.cured()]).toEqual(['no-tls-there', 'completed']);
  });

  test('http in the card of a TLS port is cured by TLS', async () => {
    const address = (await sdkAgent({ tls })).addresses[binding].replace('https:', 'http:');
    const agent = await served(cardAt(address, binding, version));
    const { stderr } = await runCli(['send', agent, 'hi', '--ca', certificates.path('ca.pem')]);
    expect(stderr).toMatch(/Likely cause: This port .*?Retry with TLS:\n[^\n]*--url https:/s);
    expect((await runCorrected(stderr)).stdout).toContain('completed');
  });
});

describe.each(httpInterfaces)('behind a gateway, on %s %s', (binding, version) => {
  /** Serves the agent's one binding at /edge/tides, under a card that gives `path`. */
  async function behindGateway(path: string, mount = '/edge/tides') {
    const { addresses } = await sdkAgent();
    const rest = (asked: string) => (asked.startsWith(mount) ? asked.slice(mount.length) : undefined);
    const fits = binding === 'rest' ? /^(\/v1)?\/message:\w+$/ : /^\/?$/;
    const gateway = await startGateway({
      prefix: '/edge/tides',
      card: (url) => cardAt(url + path, binding, version),
      route: (asked) => (fits.test(rest(asked) ?? '-') ? addresses[binding] + rest(asked) : undefined),
    });
    return { ...closing(gateway), agent: `${gateway.url}/edge/tides` };
  }

  test('a glued path is tied to its card field, without a further request', async () => {
    const { agent, requests } = await behindGateway('/edge/tides/svc/tides/');
    const visit = await consult(testCore(), { agent });
    const field = version === '1.0' ? '/supportedInterfaces/0/url' : '/url';
    expect(visit).toMatchObject({ cause: 'glued-path', look: 'card-diff', rules: ['card/interface-mismatch'] });
    expect([visit.declared, visit.findings[0]!.message]).toEqual(Array(2).fill(expect.stringContaining(field)));
    expect(requests).toHaveLength(2);
    expect(await visit.cured()).toBe('completed');
  });

  test.each([
    ['missing-prefix', '/rpc', '/edge/tides/rpc'],
    ['glued-path', '/edge/tides/edge/tides', undefined],
    ['operation-in-url', '/edge/tides/v1/message:stream', undefined],
  ])('%s: %s is cured', async (cause, path, mount) => {
    const visit = await consult(testCore(), { agent: (await behindGateway(path, mount)).agent });
    expect([visit.cause, await visit.cured()]).toEqual([cause, 'completed']);
  });

  test("a port that only the agent's container knows is cured by the card's origin", async () => {
    const [{ url }, inner] = [await sdkAgent(), await stoppedServer()];
    const card = () => cardAt(`${inner}/a2a/${binding}`, binding, version);
    const gateway = closing(await startGateway({ card, route: (path) => url + path }));
    const visit = await consult(testCore(), { agent: gateway.url });
    expect([visit.title, await visit.cured()]).toEqual(['The card gives another port', 'completed']);
  });
});

test('a proxy that buffers is told from the timestamps, and the direct stream is not blamed', async () => {
  const { url } = await sdkAgent();
  const gateway = closing(
    await startGateway({ card: (own) => cardAt(`${own}/a2a/jsonrpc`), route: (path) => url + path }),
  );
  const [held, direct] = await Promise.all(
    [gateway.url, url].map((agent) => consult(testCore(), { agent, text: 'slow 2' })),
  );
  expect([held!.cause, held!.rules]).toEqual(['buffering', ['stream/buffered']]);
  expect([direct!.cause, direct!.rules]).toEqual([undefined, []]);
});

test('a gateway whose agent is down is named', async () => {
  const upstream = await stoppedServer();
  const gateway = closing(await startGateway({ card: (own) => cardAt(`${own}/rpc`), route: () => upstream }));
  expect((await consult(testCore(), { agent: gateway.url })).title).toBe('A gateway cannot reach the agent');
});

test.each([
  ['jsonrpc', 'rest'],
  ['rest', 'jsonrpc'],
  ['jsonrpc', 'grpc'],
  ['grpc', 'jsonrpc'],
] as const)('a card that says %s where %s is served gets a remedy that works', async (declared, real) => {
  const { addresses } = await sdkAgent();
  const agent = await served(cardAt(addresses[real].replace(/^(http:\/\/)?/, 'http://'), declared));
  const visit = await consult(testCore(), { agent });
  expect(await visit.cured(visit.remedies!.findIndex(({ change }) => change.binding === real))).toBe('completed');
});

test("a closed gRPC port is cured by the card's other binding, and a mistyped URL by the card's own", async () => {
  const closed = await stoppedServer();
  const down = { url: closed, protocolBinding: 'GRPC', protocolVersion: '1.0' };
  const { url: agent } = await sdkAgent({
    bindings: ['jsonrpc'],
    card: (card) => ({ ...card, supportedInterfaces: [down, ...(card.supportedInterfaces as object[])] }),
  });
  const grpc = await consult(testCore(), { agent });
  expect([grpc.cause, await grpc.cured()]).toEqual(['interface-down', 'completed']);
  const typed = await consult(testCore(), { agent, binding: 'jsonrpc', url: `${agent}/typo` });
  expect([typed.cause, typed.rules, await typed.cured()]).toEqual(['own-address', [], 'completed']);
});

test("JSON-RPC's objects on 0.3 HTTP+JSON are labelled, and converted", async () => {
  const { url: agent, addresses } = await sdkAgent();
  const params = { message: { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'hi' }] } };
  const headers: [string, string][] = [['Content-Type', 'application/json']];
  const wire = { method: 'POST', url: `${addresses.rest}/v1/message:send`, headers, body: JSON.stringify(params) };
  const visit = await consult(testCore(), {
    agent,
    binding: 'rest',
    version: '0.3',
    operation: 'SendMessage',
    params,
    wire,
  });
  expect(visit).toMatchObject({ cause: 'dialect', observed: expect.stringContaining('0.3 JSON-RPC') });
  expect([visit.remedies![0]!.label, await visit.cured()]).toEqual([
    'Convert to 0.3 ProtoJSON and resend',
    'completed',
  ]);
});

test.each(BINDINGS)(
  'a required extension that a header hides, and streaming that is off, are cured on %s',
  async (binding) => {
    const capabilities = { extensions: [{ uri: 'urn:example:tides:v1', required: true }] };
    const { url: agent } = await sdkAgent({ card: { capabilities } });
    const hidden = await consult(testCore(), {
      agent,
      binding,
      operation: 'SendMessage',
      headers: [['A2A-Extensions', '']],
    });
    expect([hidden.cause, await hidden.cured()]).toEqual(['extension', 'completed']);
    const streamed = await consult(testCore(), { agent, binding });
    expect([streamed.cause, await streamed.cured()]).toEqual(['streaming', 'completed']);
  },
);

describe('a Connect that fails', () => {
  async function remedyFor(input: string) {
    const error = await testCore()
      .agents.refresh(input)
      .catch((failure: unknown) => failure);
    return diagnoseConnect(input, error)?.remedies[0]?.change;
  }

  test('is offered the other scheme, gRPC or the base URL', async () => {
    const [plain, secure] = [await sdkAgent(), await sdkAgent({ tls })];
    expect(await remedyFor(plain.url.replace('http:', 'https:'))).toEqual({ agent: plain.url });
    expect(await remedyFor(secure.url.replace('https:', 'http:'))).toEqual({ agent: secure.url });
    expect(await remedyFor(plain.addresses.grpc)).toMatchObject({ binding: 'grpc' });
    expect(await remedyFor(`${plain.url}/docs`)).toEqual({ agent: plain.url });
    expect(await remedyFor(await stoppedServer())).toBeUndefined();
  });

  test('prints the corrected command, and card/unavailable only until then', async () => {
    const { url } = await sdkAgent();
    const wrong = url.replace('http:', 'https:');
    const card = await runCli(['card', wrong, '--json']);
    expect(card.json.findings).toMatchObject([{ rule: 'card/unavailable' }]);
    expect(JSON.parse((await runCorrected(card.stderr)).stdout).findings).toEqual([]);
    const sent = await runCli(['send', wrong, 'hi', '--json']);
    expect((await runCorrected(sent.stderr)).stdout).toContain('COMPLETED');
    for (const { json } of [card, sent]) {
      expect(json.diagnosis).toMatchObject({
        cause: 'no-tls-there',
        steps: [{ command: expect.stringContaining(url) }],
      });
    }
  });
});

describe('the command line', () => {
  test('keeps --json whole, and the secrets and quoting of the corrected command intact', async () => {
    const token = 'brook-Heron-88213';
    const guard = ({ authorization }: Record<string, unknown>) =>
      authorization === `Bearer ${token}` ? undefined : UNKNOWN_CALLER;
    const { url } = closing(await startGuardedAgent(guard, { versions: ['1.0'] }));
    const text = `it's $(not) a "command"`;
    const wrong = await runCli([
      'send',
      url,
      '--protocol=0.3',
      '-H',
      `Authorization: Bearer ${token}`,
      '--json',
      '--',
      text,
    ]);
    expect([wrong.status, wrong.json.findings[0].rule]).toEqual([1, 'client/undeclared-version']);
    expect(wrong.stdout + wrong.stderr).not.toContain(token);
    expect(wrong.json.diagnosis.title).toBe('The agent offers only 1.0');
    expect(wrong.stderr).toContain(wrong.json.diagnosis.steps[0].command);
    const { stdout } = await runCorrected(wrong.stderr, { env: { A2A_TOKEN: token } });
    expect(JSON.parse(stdout).task.artifacts[0].parts).toEqual([{ text }]);

    const anonymous = await runCli(['send', url, 'hi']);
    expect(anonymous.stderr).toMatch(/Declared +No security scheme.*asks for Bearer/s);
    expect((await runCorrected(anonymous.stderr, { env: { A2A_TOKEN: token } })).stdout).toContain('completed');
  });

  test('names the cause in a run, in its JUnit report and in the trace that it leaves', async () => {
    const { url } = await sdkAgent({ versions: ['1.0'] });
    const cwd = writeFiles(scratchFolder(), {
      'collection.yml': `agent: ${url}\nprotocol: 0.3\n`,
      'a.yml': sending('hi'),
    });
    const cause = 'Likely cause: The agent offers only 1.0';
    const { stdout } = await runCli(['run', '.', '--junit', 'report.xml'], { cwd });
    expect(stdout).toContain(cause);
    expect(stdout).toContain('client/undeclared-version');
    expect(readFileSync(join(cwd, 'report.xml'), 'utf8')).toContain(cause);
    expect((await runCli(['trace', 'show', 'a.a2atrace'], { cwd })).stderr).toContain(cause);
  });

  test('prints the command that keeps an address', async () => {
    const [{ url }, inner, home] = [await sdkAgent(), await stoppedServer(), scratchFolder()];
    const gateway = closing(
      await startGateway({ card: () => cardAt(`${inner}/a2a/jsonrpc`), route: (path) => url + path }),
    );
    const { stderr } = await runCli(['send', gateway.url, 'hi'], { home });
    await runCorrected(stderr, { index: 1, home });
    expect((await runCli(['send', gateway.url, 'hi'], { home })).status).toBe(0);
  });
});
