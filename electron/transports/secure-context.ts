import tls from 'node:tls';
import { messageOf, UserError } from '../../shared/user-error';
import type { TlsOptions } from './connection-options';

function trustedRoots(): string[] {
  const all = (['bundled', 'system', 'extra'] as const).flatMap((store) => tls.getCACertificates(store));
  // Most roots are in several stores, and parsing them is most of the cost of a first handshake.
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem])).values()];
}

function explain(error: unknown, { pfx, passphrase }: TlsOptions): UserError {
  const reason = `${(error as NodeJS.ErrnoException).code} ${messageOf(error)}`;
  const file = pfx ? 'PKCS#12 file' : 'private key';
  // Node has OpenSSL's words for it, and Electron has BoringSSL's.
  if (/mac verify failure|bad.decrypt|(bad|incorrect).password|interrupted or cancelled/i.test(reason)) {
    return new UserError(
      passphrase ? `The passphrase of the ${file} is wrong.` : `The ${file} needs a passphrase.`,
      'usage',
    );
  }
  if (/key.(values|type).mismatch/i.test(reason)) {
    return new UserError('The private key does not belong to the client certificate.', 'usage');
  }
  if (pfx && /unsupported/i.test(reason)) {
    return new UserError('The PKCS#12 file uses an outdated cipher, such as RC2. Export it again with AES.', 'usage');
  }
  const doubt = passphrase && !pfx ? ' The passphrase may be wrong.' : '';
  return new UserError(`The client certificate or its ${file} cannot be read (${messageOf(error)}).${doubt}`, 'usage');
}

/** The client's identity alone. Throws a UserError that names what is wrong with it. */
export function identityContextOf(options: TlsOptions, ca?: string[]): tls.SecureContext {
  const { cert, key, pfx, passphrase } = options;
  try {
    return tls.createSecureContext({ ca, cert, key, passphrase, pfx: pfx ? Buffer.from(pfx, 'base64') : undefined });
  } catch (error) {
    throw explain(error, options);
  }
}

const contexts = new Map<string, tls.SecureContext>();

/** Trusts Node's roots, the system's and the given CA. */
export function secureContextOf(options: TlsOptions): tls.SecureContext {
  const { insecure, ca } = options;
  return contexts.getOrInsertComputed(JSON.stringify(options), () =>
    identityContextOf(options, insecure && !ca ? undefined : [...trustedRoots(), ...(ca ? [ca] : [])]),
  );
}
