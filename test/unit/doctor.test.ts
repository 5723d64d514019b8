import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { correctedCommand } from '../../shared/doctor/corrected-command';
import { diagnoseCall } from '../../shared/doctor/diagnose-call';
import { diagnoseConnect } from '../../shared/doctor/diagnose-connect';
import { evidenceOf } from '../../shared/doctor/evidence';
import { encodeRequest } from '../../shared/protocol/encode-request';
import type { Endpoint } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import { card10, rpcAt } from '../support/cards';
import { task } from '../support/payloads';
import { Script } from '../support/script';

// No socket is opened here, so these can name addresses that a test must not dial.

const MESSAGE = { message: { messageId: 'asked', role: 'ROLE_USER', parts: [{ text: 'hello' }] } };
const NAMES = { jsonrpc: 'JSONRPC', rest: 'HTTP+JSON', grpc: 'GRPC' };
const REFUSED = { name: 'ConnectionRefusedError', message: 'Refused.' };

interface Visit extends Partial<Endpoint> {
  home?: string;
  cardTenant?: string;
  failure?: object;
  status?: number;
  body?: object | string;
}

function diagnose(script: Script) {
  const read = (exchange: Parameters<Script['views']['exchange']>[0]) =>
    script.read(script.views.contents.ofResponseBody(exchange));
  return diagnoseCall(evidenceOf(script.fold, read)!);
}

function visit({ home = 'https://tides.example', cardTenant, failure, status = 200, body = '', ...chosen }: Visit) {
  const endpoint: Endpoint = { url: `${home}/a2a`, binding: 'jsonrpc', version: '1.0', ...chosen };
  const { url, binding, version, tenant } = endpoint;
  const script = new Script(
    card10(rpcAt(url, { protocolBinding: NAMES[binding], protocolVersion: version, tenant: cardTenant })),
  );
  script.fold.info.agent = home;
  const { body: sent, ...request } = encodeRequest(endpoint, 'SendMessage', MESSAGE, { requestId: 1 });
  const about = { source: 'call', binding, version, tenant, cardPointer: '/supportedInterfaces/0/url' };
  script.add('request', 0, { ...request, ...about }, sent);
  if (failure) script.add('error', 0, failure);
  else {
    script.add('head', 0, { status, headers: [['content-type', 'application/json']] });
    script.add('chunk', 0, undefined, typeof body === 'string' ? body : JSON.stringify(body));
    script.add('close', 0, { by: 'peer' });
  }
  return diagnose(script);
}

const rpcError = (code: number, message: string) => ({ jsonrpc: '2.0', id: 1, error: { code, message } });

describe('an advertised address that cannot be reached', () => {
  test.each([
    ['http://0.0.0.0:7000/a2a', 'jsonrpc', 'The card gives a listen address', 'https://tides.example/a2a'],
    ['http://[::]:7000/v?x=1', 'rest', 'The card gives a listen address', 'https://tides.example/v'],
    ['http://0.0.0.0:7001', 'grpc', 'The card gives a listen address', 'http://tides.example:7001'],
    ['http://localhost:7000/', 'jsonrpc', 'The card points at loopback', 'https://tides.example/'],
    ['http://tides.svc:7000/', 'jsonrpc', "The card's address cannot be reached", 'https://tides.example/'],
  ] as const)('%s on %s moves to where the card came from', (url, binding, title, moved) => {
    const remedies = [{ change: { url: expect.stringContaining(moved) }, overrides: url }];
    expect(visit({ url, binding, failure: REFUSED })).toMatchObject({ title, remedies });
  });

  test('is not blamed when the card came from there too', () => expect(visit({ failure: REFUSED })).toBeUndefined());
});

test.each([
  ['0.3', '1.0'],
  ['1.0', '0.3'],
] as const)('a card that says %s, whose methods are unknown, is resent as %s', (version, other) => {
  expect(visit({ version, body: rpcError(-32601, 'Unknown') })).toMatchObject({
    title: `Declared ${version}, but a ${version} method is unknown`,
    remedies: [{ label: `Resend as ${other}`, change: { version: other } }],
    look: 'grid',
  });
});

test('leaving TLS is marked as exposing credentials, except on loopback', () => {
  const failure = { name: 'TlsError', message: 'It does not speak TLS.' };
  const exposes = (home: string) => visit({ home, failure })!.remedies[0]!.exposesCredentials;
  expect([exposes('https://tides.example'), exposes('https://localhost:7000')]).toEqual([true, false]);
});

test.each<[string, Visit, object | undefined]>([
  ['tenant', { cardTenant: 'north', tenant: 'south', body: rpcError(-32602, 'No.') }, { tenant: 'north' }],
  ['tenant', { binding: 'rest', cardTenant: 'north', tenant: 'north', status: 404 }, { tenant: '' }],
  ['tenant', { body: rpcError(-32602, 'A tenant is required') }, undefined],
  ['extension', { body: rpcError(-32008, 'Ask for urn:example:moon:v2.') }, { extensions: ['urn:example:moon:v2'] }],
  ['media-type', { binding: 'rest', status: 415 }, { restMediaType: 'application/a2a+json' }],
  ['gateway', { status: 504, body: '<html><title>Timeout</title>' }, { mode: 'poll' }],
  ['release-candidate', { body: rpcError(-32602, 'has no field named "returnImmediately"') }, { version: '0.3' }],
  ['other-binding', { binding: 'rest', body: rpcError(-32600, 'Not a request') }, { binding: 'jsonrpc' }],
  [
    'kind-json-over-rest',
    { binding: 'rest', version: '0.3', status: 400, body: { message: 'parts is required' } },
    undefined,
  ],
  ['wrong-route', { body: '<!doctype html><title>Tide Clock</title>' }, { url: 'https://tides.example/' }],
  [
    'tls-or-other-protocol',
    { url: 'http://tides.example:8443/', status: 400, body: 'Client sent an HTTP request to an HTTPS server.' },
    { url: 'https://tides.example:8443/' },
  ],
])('%s is diagnosed (%#)', (cause, given, change) => {
  expect(visit(given)).toMatchObject({
    cause,
    remedies: change
      ? expect.arrayContaining([expect.objectContaining({ change: expect.objectContaining(change) })])
      : [],
  });
});

test.each<Visit>([
  { body: rpcError(-32603, 'The model is down') },
  { body: rpcError(-32602, 'Invalid params') },
  { status: 429 },
  { failure: { name: 'ConnectionLostError', message: 'Cut.' } },
  {
    url: 'https://other.example/',
    failure: { name: 'TimeoutError', message: 'The call did not end within its time limit.' },
  },
])("a failure of the agent's own gets no diagnosis: %j", (given) => expect(visit(given)).toBeUndefined());

test('a stream that ends after a long silence points at an idle timeout, and a prompt end does not', () => {
  const endedAfter = (milliseconds: number) => {
    const script = new Script();
    const stream = script.call().events(task('working'));
    script.time += milliseconds;
    return diagnose(stream.close())?.cause;
  };
  expect([endedAfter(60_000), endedAfter(2000)]).toEqual(['idle-timeout', undefined]);
});

test.each([
  ['tides:8000', 'DnsError', 'inner-name'],
  ['localhost', 'ConnectionRefusedError', 'default-port'],
  ['https://tides.example', 'DnsError', undefined],
  ['./collection', 'DnsError', undefined],
])('a Connect to %s that meets %s gives %s', (input, name, cause) => {
  expect(diagnoseConnect(input, new UserError('Failed.', 'transport', { name }))?.cause).toBe(cause);
});

describe('the corrected command', () => {
  const corrected = (args: string[], change = {}) => correctedCommand({ args, agent: args[1]! }, change);

  test('replaces options in either spelling, and takes secrets from variables', () => {
    const args = [
      'send',
      'tides.example/?api_key=abcdef123456',
      'hi',
      '--url=x',
      '-HA2A-Version:',
      '-H',
      'X-Api-Key: s3cret-value',
      '--protocol',
      '0.3',
    ];
    expect(corrected(args, { url: '', version: '1.0', withoutHeaders: ['a2a-version'] })).toBe(
      `a2a-lens send 'tides.example/?api_key='"\${A2A_API_KEY_2:?}" hi -H 'X-Api-Key: '"\${A2A_API_KEY:?}" --protocol 1.0`,
    );
  });

  test('changes the operation of call, and is withheld from a command that has no such option', () => {
    expect(corrected(['call', 'a:1', 'sendstreamingmessage', '{}'], { mode: 'wait' })).toBe(
      "a2a-lens call a:1 SendMessage '{}'",
    );
    expect(corrected(['card', 'a:1'], { binding: 'grpc' })).toBeUndefined();
  });

  test("gives a shell the user's text and the agent's words as they are", async () => {
    const word = fc.string({ unit: fc.constantFrom(...` '"$\`\\;&|*()\nä-a`), minLength: 1 });
    const property = fc.property(word, word, (text, tenant) => {
      const command = corrected(['send', 'a:1', '--', text], { tenant })!;
      const words = execFileSync('sh', ['-c', command.replace('a2a-lens', "printf '%s\\0'")], { encoding: 'utf8' });
      expect(words.split('\0').slice(0, -1)).toEqual(['send', 'a:1', '--tenant', tenant, '--', text]);
    });
    await fc.assert(property, { seed: 8, numRuns: 40 });
  });
});
