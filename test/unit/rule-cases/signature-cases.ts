import canonicalize from 'canonicalize';
import { checkCard } from '../../../shared/card/check-card';
import { card10, createSigner } from '../../support/cards';

const signer = await createSigner();
const WITH_DEFAULT = card10({ capabilities: { extensions: [{ uri: 'urn:example:moon', required: false }] } });
const HS256 = Buffer.from(JSON.stringify({ alg: 'HS256', kid: 'shared', typ: 'JOSE' })).toString('base64url');

async function rulesOn(card: object | Promise<object>, marks = {}) {
  const keys = { trusted: [{ key: { ...signer.key, ...marks }, agent: 'this' }], fetchKeys: async () => undefined };
  return (await checkCard(JSON.stringify(await card), { keys })).findings.map(({ rule }) => rule);
}

async function signedThen(changes: object | false) {
  return rulesOn({ ...(await signer.sign(card10())), ...changes });
}

/** The rules that a signed card raises with the fault, and without it. */
export const SIGNATURE_CASES: Record<string, (fault: boolean) => Promise<string[]>> = {
  'signature/malformed': (fault) => signedThen(fault && { signatures: [{ protected: '!', signature: 'AA' }] }),
  'signature/invalid': (fault) => signedThen(fault && { name: 'Another clock' }),
  'signature/unsigned-fields': (fault) => signedThen(fault && { preferredTransport: 'JSONRPC' }),
  'signature/shared-secret': (fault) => signedThen(fault && { signatures: [{ protected: HS256, signature: 'AAAA' }] }),
  'signature/header-missing': (fault) => rulesOn(signer.sign(card10(), fault ? { typ: undefined } : {})),
  'signature/typ-not-jose': (fault) => rulesOn(signer.sign(card10(), { typ: fault ? 'JWT' : 'JOSE' })),
  'signature/insecure-jku': (fault) =>
    rulesOn(signer.sign(card10(), { jku: `http${fault ? '' : 's'}://tides.example/keys` })),
  'signature/expired-key': (fault) => rulesOn(signer.sign(card10()), { exp: fault ? 1000 : 2 ** 40 }),
  'signature/non-canonical': (fault) =>
    rulesOn(signer.sign(WITH_DEFAULT, {}, fault ? canonicalize(WITH_DEFAULT) : undefined)),
};
