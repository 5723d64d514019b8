import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { exportPKCS8 } from 'jose';
import { describe, expect, test } from 'vitest';
import { checkCard } from '../../shared/card/check-card';
import { card03, card10, createSigner, rpcAt } from '../support/cards';
import { peerPython } from './install-peer';

type Python = Parameters<typeof peerPython>[0];

async function signedBy(sdk: Python, card: object, alg = 'ES256') {
  const { key, privateKey } = await createSigner(alg);
  const input = JSON.stringify({
    card,
    key: await exportPKCS8(privateKey),
    header: { alg, kid: key.kid, typ: 'JOSE' },
  });
  const served = execFileSync(await peerPython(sdk), [join(import.meta.dirname, 'sign-card.py')], {
    input,
    encoding: 'utf8',
  });
  const verify = async (text: string) => {
    const { signatures, findings } = await checkCard(text, { keys: { trusted: [{ key }], fetchKeys: async () => [] } });
    return { ...signatures[0], rules: findings.map(({ rule }) => rule) };
  };
  return { ...(await verify(served)), tampered: await verify(served.replace('2.1.0', '2.1.1')) };
}

const tampered = { verdict: 'tampered' };

describe.each(['python', 'python-1.1.2'] as const)('a card signed by %s', (sdk) => {
  test.each(['ES256', 'EdDSA'])('verifies with %s', async (alg) => {
    expect(await signedBy(sdk, card10(), alg)).toMatchObject({ verdict: 'trusted', rules: [], tampered });
  });

  test('leaves a requirement without scopes unsigned', async () => {
    const card = card10({
      securitySchemes: { staff: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
      securityRequirements: [{ schemes: { staff: {} } }],
    });
    expect(await signedBy(sdk, card)).toMatchObject({
      verdict: 'non-standard',
      unsigned: ['/securityRequirements'],
      tampered,
    });
  });

  test('leaves the fields unsigned that it adds for 0.3 clients', async () => {
    const card = card10(rpcAt('https://tides.example/a2a', { protocolVersion: '0.3' }));
    expect(await signedBy(sdk, card)).toMatchObject({
      unsigned: expect.arrayContaining(['/url']),
      rules: ['signature/unsigned-fields'],
      tampered,
    });
  });
});

test('Python 1.1.2 escapes accents, which is named as its own form', async () => {
  expect(await signedBy('python-1.1.2', card10({ name: 'Marées 🌊' }))).toMatchObject({
    verdict: 'non-standard',
    form: expect.stringContaining('escapes non-ASCII'),
    unsigned: [],
    rules: ['signature/non-canonical'],
    tampered,
  });
});

test('Python 0.3 leaves its defaults unsigned', async () => {
  const card = card03({ name: 'Marées', securitySchemes: { staff: { type: 'http', scheme: 'Bearer' } } });
  const result = await signedBy('python-0.3', card);
  expect(result).toMatchObject({ verdict: 'non-standard', rules: ['signature/unsigned-fields'], tampered });
  expect(result.unsigned!.toSorted()).toEqual([
    '/preferredTransport',
    '/protocolVersion',
    '/securitySchemes/staff/type',
  ]);
});

test.each(['python', 'python-1.1.2'] as const)("%s's spelling of numbers is not taken for tampering", async (sdk) => {
  const extensions = [{ uri: 'urn:tides:v1', params: { stations: 5, tolerance: 1e-7 } }];
  const result = await signedBy(sdk, card10({ capabilities: { extensions } }));
  expect(result).toMatchObject({ verdict: expect.stringMatching(/trusted|non-standard/), unsigned: [], tampered });
});
