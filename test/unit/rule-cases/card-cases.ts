import type { Served } from '../../../shared/card/card-report';
import { checkCard, type CheckOptions } from '../../../shared/card/check-card';
import { card03, card10, rpcAt, SKILL } from '../../support/cards';

type Case = object | [object, CheckOptions];
export const check = (given: Case) => {
  const [card, options] = Array.isArray(given) ? given : [given];
  return checkCard(JSON.stringify(card), options);
};

export const PUBLIC = 'https://tides.example/.well-known/agent-card.json';
export const LOCAL = 'http://localhost:7000/.well-known/agent-card.json';
export const from = (url: string, changes: Partial<Served> = {}): CheckOptions => ({
  cardUrl: url,
  served: {
    url,
    status: 200,
    at: 0,
    freshFor: 0,
    recordingId: '',
    cacheControl: 'max-age=60',
    etag: '"1"',
    ...changes,
  },
});
const BEARER = { httpAuthSecurityScheme: { scheme: 'Bearer' } };
export const secured = (changes: object) => card10({ securitySchemes: { staff: BEARER }, ...changes });
const scheme = (sso: object) => card10({ securitySchemes: { sso } });
const oauth = (flows: object) => scheme({ oauth2SecurityScheme: { flows } });
const flow = (tokenUrl = 'https://id.example/token') => ({ tokenUrl, scopes: {} });
const params = (params: object) => card10({ capabilities: { extensions: [{ uri: 'urn:example:x', params }] } });
export const early = card03({ protocolVersion: undefined, preferredTransport: undefined });
export const MAIN = { url: 'https://tides.example/a2a', transport: 'JSONRPC' };
const REST = { url: 'https://tides.example/rest', transport: 'HTTP+JSON' };

/** The rule, where it points, a card with that one mistake, and its nearest faultless kin. */
export const CARD_CASES: [string, string, Case, Case][] = [
  ['card/legacy-path', '', [card03(), from(LOCAL, { legacyPath: true })], [card03(), from(LOCAL)]],
  [
    'card/obsolete-version',
    '/authentication',
    { ...early, authentication: { schemes: ['Bearer'] } },
    card03({ protocolVersion: '0.2.6' }),
  ],
  [
    'card/required-field',
    '/skills/0/tags',
    card10({ skills: [{ ...SKILL, tags: undefined }] }),
    card10({ provider: null }),
  ],
  ['card/required-field', '/supportedInterfaces', card03({ protocolVersion: '1.0' }), card10(card03())],
  ['card/required-field', '/protocolVersion', early, card03()],
  ['data/null-member', '/security', card03({ security: null }), card10({ security: null })],
  ['data/null-member', '/securitySchemes', card03({ securitySchemes: null }), card10({ securitySchemes: null })],
  ['data/null-member', '/signatures', card03({ signatures: null }), card10({ signatures: null })],
  ['data/null-member', '/skills/0/security', card03({ skills: [{ ...SKILL, security: null }] }), card03()],
  ['card/empty-required-list', '/skills', card10({ skills: [] }), card03({ skills: [] })],
  [
    'card/interface-url',
    '/supportedInterfaces/0/url',
    card10(rpcAt('tides.example:443')),
    card10(rpcAt('tides.example:443', { protocolBinding: 'GRPC' })),
  ],
  ['card/interface-url', '/url', card03({ url: 'TO_DO' }), card03({ preferredTransport: 'GRPC' })],
  [
    'card/wildcard-host',
    '/url',
    [card03({ url: 'http://[::]:7000/rpc' }), from(LOCAL)],
    card03({ url: 'http://[::1]:7000/rpc' }),
  ],
  [
    'card/wildcard-host',
    '/supportedInterfaces/0/url',
    card10(rpcAt('0.0.0.0:7001', { protocolBinding: 'GRPC' })),
    card10(rpcAt('127.0.0.1:7001', { protocolBinding: 'GRPC' })),
  ],
  [
    'card/loopback-address',
    '/url',
    [card03({ url: 'http://localhost:7000' }), from(PUBLIC)],
    [card03({ url: 'http://127.0.0.1:7000' }), from(LOCAL)],
  ],
  [
    'card/operation-url',
    '/url',
    card03({ url: 'https://tides.example/v1/message:stream' }),
    card03({ url: 'https://tides.example/v1/messages' }),
  ],
  [
    'card/operation-url',
    '/supportedInterfaces/0/url',
    card10(rpcAt('https://tides.example/message:send', { protocolBinding: 'HTTP+JSON' })),
    card10(),
  ],
  ['transport/no-tls', '/url', card03({ url: 'http://tides.example' }), card03({ url: 'http://localhost' })],
  [
    'card/custom-binding-not-uri',
    '/supportedInterfaces/0/protocolBinding',
    card10(rpcAt('wss://tides.example', { protocolBinding: 'SOCKET' })),
    card10(rpcAt('wss://tides.example', { protocolBinding: 'urn:example:socket' })),
  ],
  [
    'card/patch-version',
    '/supportedInterfaces/0/protocolVersion',
    card10(rpcAt(MAIN.url, { protocolVersion: '1.0.1' })),
    card03(),
  ],
  [
    'card/unknown-version',
    '/supportedInterfaces/0/protocolVersion',
    card10(rpcAt(MAIN.url, { protocolVersion: 'v1' })),
    card10(rpcAt(MAIN.url, { protocolVersion: '0.3' })),
  ],
  [
    'card/preferred-transport-missing',
    '/preferredTransport',
    card03({ preferredTransport: undefined }),
    { ...early, protocolVersion: '0.2.5' },
  ],
  [
    'card/main-interface-unlisted',
    '/additionalInterfaces',
    card03({ additionalInterfaces: [REST] }),
    card03({ additionalInterfaces: [REST, MAIN] }),
  ],
  [
    'card/legacy-field',
    '/security',
    secured({ security: [{ staff: [] }] }),
    secured({ security: [{ staff: [] }], securityRequirements: [{ schemes: { staff: {} } }] }),
  ],
  [
    'card/legacy-field',
    '/supportsAuthenticatedExtendedCard',
    card10({ supportsAuthenticatedExtendedCard: true }),
    card10({ supportsAuthenticatedExtendedCard: false }),
  ],
  [
    'card/security-scheme-shape',
    '/securitySchemes/sso',
    scheme({ type: 'http', scheme: 'Bearer' }),
    scheme({ ...BEARER, type: 'http', scheme: 'Bearer' }),
  ],
  [
    'card/security-scheme-shape',
    '/securitySchemes/sso',
    scheme({ ...BEARER, mtlsSecurityScheme: {} }),
    scheme({ mtlsSecurityScheme: {} }),
  ],
  [
    'card/security-scheme-shape',
    '/securitySchemes/sso',
    card03({ securitySchemes: { sso: BEARER } }),
    card03({ securitySchemes: { sso: { type: 'http', scheme: 'Bearer' } } }),
  ],
  [
    'card/security-scheme-shape',
    '/securitySchemes/sso/apiKeySecurityScheme/location',
    scheme({ apiKeySecurityScheme: { location: 'body', name: 'k' } }),
    scheme({ apiKeySecurityScheme: { location: 'cookie', name: 'k' } }),
  ],
  [
    'card/security-scheme-shape',
    '/securitySchemes/sso/oauth2SecurityScheme/flows',
    oauth({}),
    oauth({ clientCredentials: flow() }),
  ],
  [
    'card/security-requirement-shape',
    '/securityRequirements/0',
    secured({ securityRequirements: [{ schemes: { staff: ['read'] } }] }),
    secured({ securityRequirements: [{ schemes: { staff: { list: ['read'] } } }, {}] }),
  ],
  [
    'card/undefined-scheme',
    '/skills/0/securityRequirements/0/schemes/staf',
    secured({ skills: [{ ...SKILL, securityRequirements: [{ schemes: { staf: {} } }] }] }),
    secured({}),
  ],
  [
    'card/deprecated-oauth-flow',
    '/securitySchemes/sso/oauth2SecurityScheme/flows/password',
    oauth({ password: flow() }),
    card03({ securitySchemes: { sso: { type: 'oauth2', flows: { password: flow() } } } }),
  ],
  [
    'card/oauth-url-insecure',
    '/securitySchemes/sso/oauth2SecurityScheme/flows/clientCredentials/tokenUrl',
    oauth({ clientCredentials: flow('http://id.example/token') }),
    oauth({ clientCredentials: flow('http://localhost/token') }),
  ],
  [
    'card/duplicate-skill-id',
    '/skills/1/id',
    card10({ skills: [SKILL, SKILL] }),
    card10({ skills: [SKILL, { ...SKILL, id: 'wind' }] }),
  ],
  [
    'card/mode-not-media-type',
    '/defaultInputModes/0',
    card10({ defaultInputModes: ['text'] }),
    card10({ defaultInputModes: ['*/*', 'text/plain; charset=utf-8'] }),
  ],
  [
    'card/secret-exposed',
    '/capabilities/extensions/0/params/apiKey',
    params({ apiKey: 'q8Zr41mmTx0b77' }),
    params({ apiKey: 'YOUR_KEY_GOES_HERE_1', tokenUrl: 'https://id.example/oauth2/token' }),
  ],
  [
    'card/secret-exposed',
    '/documentationUrl',
    [card10({ documentationUrl: 'https://wiki.internal/tides' }), from(PUBLIC)],
    [card10({ documentationUrl: 'https://wiki.internal/tides' }), from(LOCAL)],
  ],
  [
    'card/no-max-age',
    '',
    [card10(), from(PUBLIC, { cacheControl: undefined })],
    [card10(), from(LOCAL, { cacheControl: undefined })],
  ],
  ['card/no-etag', '', [card10(), from(PUBLIC, { etag: undefined })], [card03(), from(PUBLIC, { etag: undefined })]],
  [
    'data/wrong-type',
    '/capabilities/streaming',
    card10({ capabilities: { streaming: 'true' } }),
    card10({ capabilities: {} }),
  ],
];
