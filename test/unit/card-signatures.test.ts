import { createHmac, createPublicKey } from 'node:crypto';
import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk';
import canonicalize from 'canonicalize';
import { describe, expect, test } from 'vitest';
import { parseKeys } from '../../electron/agents/card-keys';
import { checkCard } from '../../shared/card/check-card';
import { readKeys } from '../../shared/card/signature/read-keys';
import { overallVerdict, type PublicKey } from '../../shared/card/signature/signature-check';
import { signedForms } from '../../shared/card/signature/signed-forms';
import { card03, card10, createSigner } from '../support/cards';

const signer = await createSigner();
const jku = 'https://tides.example/keys.json';
const encode = (value: object | string) =>
  Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString('base64url');

async function verify(card: object, trusted: PublicKey[] = [signer.key], published?: PublicKey[]) {
  const keys = { trusted: trusted.map((key) => ({ key, agent: 'this' })), fetchKeys: async () => published };
  const report = await checkCard(JSON.stringify(card), { keys });
  const rules = report.findings.map(({ rule }) => rule).filter((rule) => rule.startsWith('signature/'));
  return { ...report, ...report.signatures[0]!, rules };
}

test('the example of §8.4.1 has the bytes that the specification gives', () => {
  const card = {
    name: 'Example Agent',
    description: '',
    capabilities: { streaming: false, pushNotifications: false, extensions: [] },
    skills: [],
  };
  expect(signedForms(JSON.stringify(card))[0]!.payload).toBe(
    '{"capabilities":{"pushNotifications":false,"streaming":false},"description":"","name":"Example Agent","skills":[]}',
  );
});

test('the canonical form keeps optional fields, Struct contents and unknown fields', () => {
  const source =
    '{"iconUrl":"","provider":null,"x":"é","capabilities":{"extensions":[{"required":false,"params":{"a":"","n":1.50}}]}}';
  expect(signedForms(source)[0]!.payload).toBe(
    '{"capabilities":{"extensions":[{"params":{"a":"","n":1.5}}]},"iconUrl":"","x":"é"}',
  );
});

test.each(['ES256', 'ES384', 'RS256', 'PS256', 'EdDSA'])('%s verifies, and notices a change', async (alg) => {
  const { key, sign } = await createSigner(alg);
  const card = await sign(card10());
  expect(await verify(card, [key])).toMatchObject({ verdict: 'trusted', verified: true, rules: [] });
  expect(await verify({ ...card, name: 'Other' }, [key])).toMatchObject({
    verdict: 'tampered',
    verified: false,
    rules: ['signature/invalid'],
  });
});

describe('a PEM file', () => {
  const pemOf = (key: object) =>
    createPublicKey({ key: { ...key }, format: 'jwk' }).export({ type: 'spki', format: 'pem' }) as string;
  const pem = pemOf(signer.key);

  test('has no key id, and still shows that a card was changed', async () => {
    const keys = await parseKeys(pem, 'It');
    const card = await signer.sign(card10(), { jku });
    expect(await verify(card, keys)).toMatchObject({ verdict: 'trusted' });
    expect(await verify({ ...card, name: 'Other' }, keys)).toMatchObject({ verdict: 'tampered' });
    const other = await createSigner('ES256', 'other');
    expect((await verify(await other.sign(card), keys)).signatures[1]!.verdict).toBe('key-unavailable');
  });

  test('gives every key, whatever text and line ends surround it', async () => {
    const other = await createSigner();
    const text = `Bag Attributes\n${pem}\n${pemOf(other.key)}`.replaceAll('\n', '\r  ');
    expect((await parseKeys(text, 'It')).map(({ x }) => x)).toEqual([signer.key.x, other.key.x]);
  });

  test.each([
    [pem.slice(0, 80), 'no whole PEM key'],
    [pem.replace(/\n.{8}/, '\n'), 'is damaged'],
    [JSON.stringify({ keys: [{ ...signer.key, kty: 'ec' }] }), '"kty" is the string "ec"'],
    [JSON.stringify({ ...signer.key, y: '' }), '"y" is missing'],
  ])('or key set that cannot be used names the cause (%#)', async (text, cause) => {
    await expect(parseKeys(text, 'It')).rejects.toThrow(cause);
  });
});

test('the card’s own key proves only that it is intact', async () => {
  const card = await signer.sign(card10(), { jku });
  expect(await verify(card, [], [signer.key])).toMatchObject({ verdict: 'intact', verified: true, rules: [] });
  expect(await verify(card, [])).toMatchObject({ verdict: 'key-unavailable', keysWithheld: true, rules: [] });
  expect(await verify(card, [], [])).toMatchObject({ verdict: 'key-unavailable', verified: false, rules: [] });
});

test('a forger’s key does not stand in for the trusted key of the same id', async () => {
  const forger = await createSigner();
  const forged = await forger.sign(card10({ name: 'Other' }), { jku });
  expect(await verify(forged, [signer.key], [forger.key])).toMatchObject({ verdict: 'tampered', verified: false });
});

test('each of several signatures has its verdict, and a forger’s does not hide a broken one', async () => {
  const second = await createSigner('EdDSA', 'harbour-2');
  const rotated = await verify(await signer.sign(await second.sign(card10())));
  expect(rotated.signatures.map(({ kid, verified }) => [kid, verified])).toEqual([
    ['harbour-2', false],
    ['harbour-1', true],
  ]);
  expect(overallVerdict(rotated.signatures)).toBe('trusted');
  const resigned = await second.sign({ ...(await signer.sign(card10())), name: 'Other' }, { jku });
  expect(overallVerdict((await verify(resigned, [signer.key], [second.key])).signatures)).toBe('tampered');
});

test('a signer that keeps a default value reads differently from tampering', async () => {
  const card = card10({ capabilities: { extensions: [{ uri: 'urn:example:moon', required: false }] } });
  const result = await verify(await signer.sign(card, {}, canonicalize(card)));
  expect(result).toMatchObject({
    verdict: 'non-standard',
    rules: ['signature/non-canonical'],
    payload: canonicalize(card),
  });
  expect(result.detail).toMatch('fails under §8.4.1, but would verify if required:false were kept');
  expect(result.canonical).toContain('"extensions":[{"uri":"urn:example:moon"}]');
});

test('0.3 has no canonical form, so the JSON as received will do', async () => {
  const card = card03({ capabilities: { extensions: [] } });
  expect(await verify(await signer.sign(card, { typ: undefined }, canonicalize(card)))).toMatchObject({
    verdict: 'trusted',
    rules: [],
  });
});

test('a field that is added after signing is named, and the card does not count as verified', async () => {
  const card = { ...(await signer.sign(card10())), url: 'https://elsewhere.example' };
  expect(await verify(card)).toMatchObject({
    verdict: 'non-standard',
    verified: false,
    unsigned: ['/url'],
    rules: ['signature/unsigned-fields'],
  });
});

describe('a card signed by the JavaScript SDK', () => {
  const sign = generateAgentCardSignature(signer.privateKey, { alg: 'ES256', kid: 'harbour-1', typ: 'JOSE' });
  const signJson = async (card: object) => (await sign(card as AgentCard)) as object;
  const securitySchemes = { staff: { httpAuthSecurityScheme: { scheme: 'Bearer' } } };

  test('verifies, also with accents and the defaults of its typed form', async () => {
    expect((await verify(await signJson(card10({ name: 'Marées', securitySchemes })))).verdict).toBe('trusted');
    expect((await verify(await sign(AgentCard.fromJSON(card10())))).verdict).toBe('trusted');
  });

  test('leaves empty values unsigned', async () => {
    const card = card10({
      description: '',
      securitySchemes,
      securityRequirements: [{ schemes: { staff: { list: [] } } }],
    });
    expect(await verify(await signJson(card))).toMatchObject({
      verdict: 'non-standard',
      unsigned: ['/description', '/securityRequirements'],
      rules: ['signature/non-canonical'],
    });
  });

  test('loses its schemes when it is held in the typed form', async () => {
    const typed = await sign(AgentCard.fromJSON(card10({ securitySchemes })));
    for (const served of [typed, AgentCard.toJSON(typed) as object]) {
      expect(await verify(served)).toMatchObject({ verdict: 'non-standard', unsigned: ['/securitySchemes'] });
    }
  });
});

describe('is refused:', () => {
  const forged = (alg: string, secret?: string) => {
    const header = encode({ alg, kid: 'harbour-1', typ: 'JOSE' });
    const input = `${header}.${encode(signedForms(JSON.stringify(card10()))[0]!.payload)}`;
    const signature = secret ? createHmac('sha256', secret).update(input).digest('base64url') : '';
    return card10({ signatures: [{ protected: header, signature }] });
  };
  const refused = { verdict: 'refused', verified: false, rules: ['signature/invalid'] };

  test.each(['none', 'None'])('the algorithm %s', async (alg) =>
    expect(await verify(forged(alg))).toMatchObject(refused),
  );

  test('a public key used as an HMAC secret, or with another family of algorithm', async () => {
    const pem = createPublicKey({ key: { ...signer.key }, format: 'jwk' }).export({
      type: 'spki',
      format: 'pem',
    }) as string;
    expect(await verify(forged('HS256', pem))).toMatchObject(refused);
    expect(await verify(forged('RS256', pem))).toMatchObject(refused);
  });

  test('a shared secret, even when the card publishes it', async () => {
    const published = readKeys({ keys: [{ kty: 'oct', kid: 'harbour-1', k: encode('shared') }] });
    expect(await verify(forged('HS256', 'shared'), published)).toMatchObject({
      verdict: 'refused',
      rules: ['signature/shared-secret'],
    });
  });

  test('an expired or revoked key', async () => {
    const card = await signer.sign(card10());
    for (const mark of [{ exp: 1_000_000 }, { revoked: true }]) {
      expect(await verify(card, [{ ...signer.key, ...mark }])).toMatchObject({
        verified: false,
        rules: ['signature/expired-key'],
      });
    }
    expect((await verify(card, [{ ...signer.key, exp: 2 ** 40 }])).rules).toEqual([]);
  });
});

test.each([
  [{ typ: undefined }, ['signature/header-missing']],
  [{ typ: 'JWT' }, ['signature/typ-not-jose']],
  [{ jku: 'http://tides.example/keys.json' }, ['signature/insecure-jku']],
  [{ jku: 'http://localhost/keys.json' }, []],
])('the header %j gives %j', async (header, rules) => {
  expect(await verify(await signer.sign(card10(), header))).toMatchObject({ verified: true, rules });
});

test.each([
  ['text'],
  [{ signature: 'AA' }],
  [{ protected: 'e30=', signature: 'AA' }],
  [{ protected: encode('[1'), signature: 'AA' }],
])('%j is malformed', async (entry) =>
  expect(await verify(card10({ signatures: [entry] }))).toMatchObject({
    verdict: 'malformed',
    rules: ['signature/malformed'],
  }),
);
