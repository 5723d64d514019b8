import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const PASSPHRASE = 'marble-Otter-6471';

export interface Certificates {
  /** ca.pem; NAME.pem and NAME.key for server, client and expired; client.p12 and locked.key, under PASSPHRASE. */
  path(file: string): string;
  read(file: string): Buffer;
  remove(): void;
}

/** A private CA and what it issues, made with the openssl command. */
export function generateCertificates(): Certificates {
  const folder = mkdtempSync(join(tmpdir(), 'lens-certificates-'));
  const openssl = (words: string): unknown => execFileSync('openssl', words.split(' '), { cwd: folder, stdio: 'pipe' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  writeFileSync(join(folder, 'names.cnf'), 'subjectAltName=DNS:localhost,IP:127.0.0.1\n');
  openssl(`req -x509 ${newKey} -keyout ca.key -out ca.pem -subj /CN=Lens-test-CA -days 30`);
  for (const [name, days] of Object.entries({ server: 30, client: 30, expired: 0 })) {
    openssl(`req ${newKey} -keyout ${name}.key -out ${name}.csr -subj /CN=${name}`);
    openssl(
      `x509 -req -in ${name}.csr -CA ca.pem -CAkey ca.key -CAcreateserial -days ${days} -extfile names.cnf -out ${name}.pem`,
    );
  }
  openssl(`pkcs12 -export -in client.pem -inkey client.key -out client.p12 -passout pass:${PASSPHRASE}`);
  openssl(`pkey -in client.key -aes256 -out locked.key -passout pass:${PASSPHRASE}`);
  return {
    path: (file) => join(folder, file),
    read: (file) => readFileSync(join(folder, file)),
    remove: () => rmSync(folder, { recursive: true }),
  };
}
