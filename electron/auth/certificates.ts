import { X509Certificate } from 'node:crypto';
import { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { CertificateSummary } from '../../shared/auth/sign-in';
import { pemBlocks } from '../../shared/pem';
import { UserError } from '../../shared/user-error';
import { identityContextOf } from '../transports/secure-context';
import { refuseExpired, type Identity } from './profiles';

export interface NamedFile {
  name: string;
  bytes: Uint8Array;
}

function summaryOf({ subject = '', issuer = '', validTo }: X509Certificate): CertificateSummary {
  return {
    subject: subject.replaceAll('\n', ', '),
    issuer: issuer.replaceAll('\n', ', '),
    expiresAt: Date.parse(validTo),
  };
}

function blocksIn({ bytes }: NamedFile, label: string): string[] {
  return pemBlocks(Buffer.from(bytes).toString('latin1'), label);
}

function certificatesIn(file: NamedFile): X509Certificate[] {
  const blocks = blocksIn(file, 'CERTIFICATE');
  try {
    return (blocks.length > 0 ? blocks : [file.bytes]).map((source) => new X509Certificate(source));
  } catch {
    if (blocks.length === 0) return [];
    throw new UserError(`${file.name} holds a damaged certificate.`, 'usage');
  }
}

/** The certificates of a CA file, in PEM or DER, as PEM without any key that lay beside them. */
export function readAuthority(file: NamedFile): string {
  const certificates = certificatesIn(file);
  if (certificates.length === 0) throw new UserError(`${file.name} holds no certificate in PEM or DER.`, 'usage');
  return certificates.join('');
}

export function describeAuthority(pem: string): CertificateSummary[] {
  return certificatesIn({ name: 'The CA', bytes: Buffer.from(pem) }).map(summaryOf);
}

function identityIn(files: NamedFile[]): Identity {
  const names = files.map(({ name }) => name).join(' and ');
  const cert = files.flatMap(certificatesIn).join('');
  const [key] = files.flatMap((file) => blocksIn(file, '[A-Z ]*PRIVATE KEY'));
  if (cert && key) return { cert, key };
  if (cert) throw new UserError(`There is no private key in PEM in ${names}. Give the key's file too.`, 'usage');
  if (key) throw new UserError(`There is no certificate in ${names}. Give the certificate's file too.`, 'usage');
  // Every DER structure starts with this byte.
  if (files.length === 1 && files[0]!.bytes[0] === 0x30)
    return { pfx: Buffer.from(files[0]!.bytes).toString('base64') };
  throw new UserError(`There is no certificate in PEM or PKCS#12 in ${names}.`, 'usage');
}

/** A client certificate from one PKCS#12 file, or from PEM files in any order. It is tried before it is accepted. */
export function readIdentity(
  files: NamedFile[],
  passphrase?: string,
): { identity: Identity; summary: CertificateSummary } {
  const identity = { ...identityIn(files), passphrase: passphrase || undefined };
  // A socket that never connects is Node's only way to the certificate inside a PKCS#12 file.
  const socket = new TLSSocket(new Socket(), { secureContext: identityContextOf(identity) });
  const summary = summaryOf(socket.getX509Certificate()!);
  socket.destroy();
  refuseExpired(summary);
  return { identity, summary };
}
