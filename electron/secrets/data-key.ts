import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { messageOf } from '../../shared/user-error';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export interface DataKey {
  /** Why there is no keychain. The key then lasts only as long as this process. */
  problem?: string;
  /** `purpose` is authenticated, so that a stored value cannot be moved under another name. */
  encrypt(text: string, purpose: string): string;
  /** Undefined for what another key encrypted. */
  decrypt(encrypted: string, purpose: string): string | undefined;
}

async function keyFromKeychain(): Promise<Buffer> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // The fallback on Linux, the kernel's keyring, is emptied by a reboot.
  const entry = new AsyncEntry('A2A Lens', 'data-key', { linux: { store: 'secret-service' } });
  if (!(await entry.getPassword())) await entry.setPassword(randomBytes(32).toString('base64'));
  // Read back, in case another process created the key at the same moment.
  const key = Buffer.from((await entry.getPassword()) ?? '', 'base64');
  if (key.length !== 32) throw new Error('The keychain did not keep the key');
  return key;
}

export async function openDataKey(): Promise<DataKey> {
  let problem: string | undefined;
  const key = await keyFromKeychain().catch((error: unknown) => {
    problem = messageOf(error);
    return randomBytes(32);
  });
  return {
    problem,
    encrypt(text, purpose) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(purpose));
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
    },
    decrypt(encrypted, purpose) {
      const bytes = Buffer.from(encrypted, 'base64');
      try {
        const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
        decipher.setAAD(Buffer.from(purpose)).setAuthTag(bytes.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
      } catch {
        return undefined;
      }
    },
  };
}
