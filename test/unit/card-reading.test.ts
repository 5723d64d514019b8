import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAddress } from '../../shared/card/address';
import { agentWithoutCard, readAgent } from '../../shared/card/agent';
import { checkCard } from '../../shared/card/check-card';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { comparable, diffCards, unmovedVersion } from '../../shared/card/diff-cards';
import { freshnessOf } from '../../shared/card/freshness';
import { parseDocument } from '../../shared/card/parse-document';
import { readCard } from '../../shared/card/read-card';
import { UserError } from '../../shared/user-error';
import { card03, card10, rpcAt, SKILL } from '../support/cards';

const text = JSON.stringify;
const CARD_URL = 'http://127.0.0.1:7000/bay/.well-known/agent-card.json';
const agentOf = (card: object, more = {}) =>
  readAgent({ address: 'here', text: text(card), cardUrl: CARD_URL, ...more });

describe('an address', () => {
  test.each([
    ['localhost:9999', 'http://localhost:9999'],
    ['  HTTP://LocalHost:9999/ \n', 'http://localhost:9999'],
    [':9999', 'http://localhost:9999'],
    ['[::1]:9999/bay/', 'http://[::1]:9999/bay'],
    ['192.168.1.4:8000', 'http://192.168.1.4:8000'],
    ['tides:8000', 'http://tides:8000'],
    ['tides.example', 'https://tides.example'],
    ['tides.example:8080', 'https://tides.example:8080'],
    ['tides.example/cards/one.json', 'https://tides.example/cards/one.json'],
    ['"https://tides.example/bay//.well-known/agent-card.json#top"', 'https://tides.example/bay'],
    ['grpc://localhost:50051', 'http://localhost:50051'],
  ])('%j is %s', (typed, url) => expect(parseAddress(typed)).toEqual({ kind: 'url', url }));

  test.each(['card.json', 'cards/one.json', './card', '/tmp/card', 'C:\\cards\\one.json', 'file:///tmp/a.json'])(
    '%s is a file',
    (path) => expect(parseAddress(path)).toEqual({ kind: 'file', path }),
  );

  test.each([
    ['', /Give the agent/],
    ['ftp://tides.example', /not an http or https URL/],
    ['localhost:99999', /port/],
    ['::1:9999', /brackets/],
    ['my agent', /space/],
    ['http://ann:hunter2@localhost:1', /^The URL holds a user name or password/],
  ])('%j is refused', (typed, why) => expect(() => parseAddress(typed)).toThrow(why));

  test('is its own normal form', async () => {
    const typed = fc.oneof(fc.webUrl({ withQueryParameters: true }), fc.string());
    const property = fc.property(typed, (input) => {
      let parsed;
      try {
        parsed = parseAddress(input);
      } catch (error) {
        return void expect(error).toBeInstanceOf(UserError);
      }
      if (parsed.kind === 'url') expect(parseAddress(parsed.url)).toEqual(parsed);
    });
    await fc.assert(property, { seed: 5, numRuns: 500 });
  });
});

describe('reading a card', () => {
  test('leaves a 1.0 card as it is', () => expect(readCard(text(card10()))).toEqual(card10()));

  test('puts a 0.3 card in 1.0 form', () => {
    const card = card03({
      additionalInterfaces: [
        { url: 'https://tides.example/a2a', transport: 'JSONRPC' },
        { url: 'tides.example:443', transport: 'GRPC' },
      ],
      supportsAuthenticatedExtendedCard: true,
      securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
      security: [{ key: [] }],
    });
    expect(readCard(text(card))).toEqual(
      card10({
        supportedInterfaces: [
          { url: 'https://tides.example/a2a', protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
          { url: 'tides.example:443', protocolBinding: 'GRPC', protocolVersion: '0.3' },
        ],
        capabilities: { streaming: true, extendedAgentCard: true },
        securitySchemes: { key: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } } },
        securityRequirements: [{ schemes: { key: { list: [] } } }],
      }),
    );
  });

  test('takes the shapes that SDKs leak', () => {
    const card = readCard(
      text({
        security_schemes: { sso: { scheme: { $case: 'httpAuthSecurityScheme', value: { scheme: 'Bearer' } } } },
        securityRequirements: [{ schemes: { sso: ['read'] } }, { schemes: { sso: {} } }],
      }),
    );
    expect(card.securitySchemes).toEqual({ sso: { httpAuthSecurityScheme: { scheme: 'Bearer' } } });
    expect(card.securityRequirements).toEqual([
      { schemes: { sso: { list: ['read'] } } },
      { schemes: { sso: { list: [] } } },
    ]);
  });

  test('never throws, whatever a member holds', async () => {
    const full = card10({
      ...card03(),
      provider: { organization: 'Harbour', url: 'https://harbour.example' },
      securitySchemes: { sso: { oauth2SecurityScheme: { flows: { password: { tokenUrl: 'x', scopes: {} } } } } },
      securityRequirements: [{ schemes: { sso: { list: [] } } }],
      signatures: [{ protected: 'eyJhbGciOiJFUzI1NiJ9', signature: 'AA' }],
    });
    const paths = (value: any, at: string[] = []): string[][] =>
      typeof value === 'object'
        ? Object.keys(value).flatMap((key) => [[...at, key], ...paths(value[key], [...at, key])])
        : [];
    const damage = fc.array(fc.tuple(fc.constantFrom(...paths(full)), fc.jsonValue({ maxDepth: 2 })), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(damage, async (changes) => {
      const card = structuredClone(full);
      for (const [path, value] of changes) {
        const parent = path.slice(0, -1).reduce((at, key) => at?.[key], card);
        if (parent && typeof parent === 'object') parent[path.at(-1)!] = structuredClone(value);
      }
      for (const { url } of agentOf(card).endpoints) expect(url).toMatch(/^https?:\/\//);
      const { clients } = await checkCard(text(card), { keys: { trusted: [], fetchKeys: async () => [] } });
      expect(clients).toHaveLength(2);
      expect(diffCards(text(card), text(card))).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });

  test.each([
    ['{\n  "name": "a",\n}', /no comma after the last member \(line 3, column 1\)/],
    ['// note\n{}', /no comments \(line 1, column 1\)/],
    ['[1,\n]', /no comma after the last member \(line 2/],
    ['{"name": "cut', /stops before its end/],
    ['<!doctype html><title>Sign in</title>', /an HTML page \("Sign in"\)/],
    [`${'['.repeat(50_000)}${']'.repeat(50_000)}`, /nested more than 100/],
    [' '.repeat(4_000_001), /limit of 4.0 MB/],
  ])('says why text is no card (%#)', (source, why) => expect(() => parseDocument(source, 'It')).toThrow(why));
});

describe('choosing an endpoint', () => {
  const agent = agentOf(
    card10({
      supportedInterfaces: [
        { url: 'wss://tides.example', protocolBinding: 'urn:example:socket', protocolVersion: '1.0' },
        { url: 'https://tides.example/rest', protocolBinding: 'HTTP+JSON', protocolVersion: '1.0.0', tenant: 'bay' },
        { url: 'https://tides.example/old', protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
      ],
    }),
  );

  test('takes the first that fits', () => {
    expect(chooseEndpoint(agent)).toEqual({
      url: 'https://tides.example/rest',
      binding: 'rest',
      version: '1.0',
      tenant: 'bay',
      pointer: '/supportedInterfaces/1/url',
    });
    expect(chooseEndpoint(agent, { version: '0.3' }).url).toBe('https://tides.example/old');
    expect(chooseEndpoint(agent, { tenant: '' }).tenant).toBeUndefined();
  });

  test('goes ahead with a version or URL that the card does not list', () => {
    expect(chooseEndpoint(agent, { binding: 'jsonrpc', version: '1.0' })).toMatchObject({
      url: 'https://tides.example/old',
      version: '1.0',
    });
    expect(chooseEndpoint(agent, { binding: 'grpc', url: 'localhost:5005' })).toEqual({
      url: 'http://localhost:5005',
      binding: 'grpc',
      version: '1.0',
    });
    expect(chooseEndpoint(agentWithoutCard('https://tides.example'), { binding: 'grpc' }).url).toBe(
      'https://tides.example:443',
    );
  });

  test('names what the card offers when nothing fits', () => {
    expect(() => chooseEndpoint(agent, { binding: 'grpc' })).toThrow(
      'does not offer gRPC. Its card lists HTTP+JSON 1.0, JSON-RPC 0.3.',
    );
  });

  test('speaks 0.3 to a 0.2 agent, and names a 0.1 agent', () => {
    const early = card03({ protocolVersion: undefined, preferredTransport: undefined });
    expect(chooseEndpoint(agentOf(early))).toMatchObject({ binding: 'jsonrpc', version: '0.3' });
    expect(chooseEndpoint(agentOf(card03({ protocolVersion: '0.2.6' }))).version).toBe('0.3');
    const first = agentOf({ ...early, authentication: { schemes: ['public'] } });
    expect(() => chooseEndpoint(first)).toThrow('speaks A2A 0.1');
    expect(chooseEndpoint(first, { version: '0.3' }).url).toBe('https://tides.example/a2a');
  });

  test('calls a card without a usable address where it was found, or where the user says', () => {
    expect(chooseEndpoint(agentOf(card03({ url: 'TO_DO' }))).url).toBe('http://127.0.0.1:7000/bay');
    expect(chooseEndpoint(agentOf(card10(rpcAt('/rpc')))).url).toBe('http://127.0.0.1:7000/rpc');
    const bare = card10({ supportedInterfaces: undefined });
    expect(() => chooseEndpoint(agentOf(bare, { cardUrl: undefined }))).toThrow('gives no address');
    expect(chooseEndpoint(agentOf(bare, { cardUrl: undefined, overrides: { '': 'http://localhost:1/' } })).url).toBe(
      'http://localhost:1/',
    );
  });
});

test('a diff ignores order, signatures and the version’s own shapes', () => {
  const before = text(card10({ signatures: [{ signature: 'a' }] }));
  const after = text({
    signatures: [{ signature: 'b' }],
    ...card10({ description: 'New.', skills: [{ ...SKILL, id: 'wind' }, SKILL] }),
  });
  expect(diffCards(before, after).map(({ kind, pointer }) => `${kind} ${pointer}`)).toEqual([
    'changed /description',
    'added /skills/0',
  ]);
  expect(unmovedVersion(before, after)).toMatch('still 2.1.0');
  expect(unmovedVersion(before, text(card10({ version: '3' })))).toBeUndefined();
  expect(diffCards(...comparable(text(card03()), before))).toEqual([
    { kind: 'changed', pointer: '/supportedInterfaces/0/protocolVersion', before: '"0.3"', after: '"1.0"' },
  ]);
});

test.each([
  [{ 'cache-control': 'public, max-age=600', age: '100' }, 500],
  [{ 'cache-control': 'max-age=600, no-cache' }, 0],
  [{ 'cache-control': 's-maxage=600' }, 10],
  [{ date: 'Fri, 01 Jan 2027 10:00:00 GMT', expires: 'Fri, 01 Jan 2027 10:01:00 GMT' }, 60],
  [{ expires: 'never' }, 0],
])('%j stays fresh for %i s', (headers, seconds) => expect(freshnessOf(Object.entries(headers))).toBe(seconds));
