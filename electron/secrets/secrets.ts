import { NO_KEYCHAIN } from '../../shared/auth/sign-in';
import { maskStored } from '../../shared/masking/mask-stored';
import { SecretSet } from '../../shared/masking/secret-set';
import type { Core } from '../engine/core';
import type { DataKey } from './data-key';

const SEALED = 'sealed-1:';

interface Sealed {
  text: string;
  secrets: string[];
}

export interface Secrets {
  /** Makes values known to masking. Call it before they can reach a frame. */
  remember(values: readonly string[]): void;
  /** Masks every known secret. */
  maskText(text: string): string;
  appearsIn(text: string): boolean;
  /** Makes a draft or a request safe to store: unchanged if it holds no secret, otherwise masked and encrypted. */
  seal(text: string, maskElsewhere?: (text: string) => Promise<string>): Promise<string>;
  /** The text that was sealed. If its key is gone, the masked text, which `access.prepare` refuses to send. */
  unseal(stored: string): Promise<string>;
  /** A named secret. Getting or setting one also remembers it, unless it is a `record` that only contains secrets. */
  get(name: string, as?: 'record'): Promise<string | undefined>;
  set(name: string, value: string, as?: 'record'): Promise<void>;
  delete(name: string): Promise<void>;
  /** Where named secrets go. Asking opens the keychain. */
  storage(): Promise<'keychain' | 'memory'>;
}

export function createSecrets(core: Core): Secrets {
  const known = new SecretSet();
  const inMemory = new Map<string, string>();
  let noticeGiven = false;
  let savedKnown: Promise<void> | undefined;
  let opening: Promise<DataKey> | undefined;

  function dataKey(): Promise<DataKey> {
    return (opening ??= import('./data-key').then(({ openDataKey }) => openDataKey()));
  }

  async function keyForWriting(): Promise<DataKey> {
    const key = await dataKey();
    if (key.problem && !noticeGiven) core.emit('notice', { message: NO_KEYCHAIN });
    noticeGiven = true;
    return key;
  }

  function remember(values: readonly string[]): void {
    const fresh = values.map((value) => value.trim()).filter((value) => value && !known.has(value));
    if (fresh.length === 0) return;
    known.add(fresh);
    void core.recorder.addSecrets(fresh);
  }

  async function read(name: string): Promise<string | undefined> {
    const stored = await core.recorder.getDocument('secret', name);
    return stored === undefined ? undefined : (await dataKey()).decrypt(stored, name);
  }

  return {
    remember,
    maskText: (text) => known.maskText(text),
    appearsIn: (text) => known.foundIn(text).length > 0,

    async seal(text, maskElsewhere) {
      // A saved secret can be pasted into a draft before any request has loaded it.
      if (core.workspace)
        await (savedKnown ??= core.access.profiles.rememberAll().catch(() => void (savedKnown = undefined)));
      const masked = maskElsewhere ? await maskElsewhere(text) : maskStored(text, known);
      if (masked === text && !text.startsWith(SEALED)) return text;
      // They go with the text, so that it is still recognised as secret when it is saved again after a restart.
      const sealed: Sealed = { text, secrets: known.foundIn(text) };
      return `${SEALED}${(await keyForWriting()).encrypt(JSON.stringify(sealed), SEALED)}:${masked}`;
    },

    async unseal(stored) {
      if (!stored.startsWith(SEALED)) return stored;
      const end = stored.indexOf(':', SEALED.length);
      const decrypted = (await dataKey()).decrypt(stored.slice(SEALED.length, end), SEALED);
      if (decrypted === undefined) return stored.slice(end + 1);
      const { text, secrets } = JSON.parse(decrypted) as Sealed;
      remember(secrets);
      return text;
    },

    async get(name, as) {
      const value = inMemory.get(name) ?? (await read(name));
      if (value !== undefined && !as) remember([value]);
      return value;
    },

    async set(name, value, as) {
      if (!as) remember([value]);
      const key = await keyForWriting();
      if (!key.problem) return core.recorder.putDocument('secret', name, key.encrypt(value, name));
      inMemory.set(name, value);
      // What an earlier launch stored under this name is out of date now.
      await core.recorder.deleteDocument('secret', name);
    },

    async delete(name) {
      inMemory.delete(name);
      await core.recorder.deleteDocument('secret', name);
    },

    storage: async () => ((await dataKey()).problem ? 'memory' : 'keychain'),
  };
}
