import { secretsOf, slotOf, withoutSecrets, type Credential } from '../../shared/auth/credential';
import type { CertificateSummary, ProxySetting } from '../../shared/auth/sign-in';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { TlsOptions } from '../transports/connection-options';

export type Identity = Pick<TlsOptions, 'cert' | 'key' | 'pfx' | 'passphrase'>;

/** How to sign in to one agent. It holds no secret: those are named secrets beside it. */
export interface Profile {
  format: 1;
  credentials: { id: string; settings: Credential; active: boolean }[];
  clientCertificate?: CertificateSummary;
  ca?: string;
  insecure?: boolean;
  allowedOrigins: string[];
  recordingId?: string;
}

export function identitySecrets({ key = '', passphrase = '' }: Identity): string[] {
  return [passphrase, ...(key.match(/^[\w+/]{64}$/gm) ?? [])];
}

/** Most servers only hang up on an expired client certificate, so the cause has to be named here. */
export function refuseExpired({ subject, expiresAt }: CertificateSummary): void {
  if (expiresAt > Date.now()) return;
  const day = new Date(expiresAt).toISOString().slice(0, 10);
  throw new UserError(`The client certificate (${subject}) expired on ${day}.`, 'sign-in');
}

/** The saved sign-ins. Nothing is cached, so that the window and the command line see each other's tokens. */
export class Profiles {
  private writing: Promise<unknown> = Promise.resolve();

  constructor(private readonly core: Core) {}

  async read(address: string): Promise<Profile> {
    const stored = await this.core.recorder.getDocument('sign-in', address);
    return stored ? (JSON.parse(stored) as Profile) : { format: 1, credentials: [], allowedOrigins: [] };
  }

  update(address: string, change: (profile: Profile) => void): Promise<void> {
    const written = this.writing.then(async () => {
      const profile = await this.read(address);
      change(profile);
      await this.core.recorder.putDocument('sign-in', address, JSON.stringify(profile));
      this.core.emit('authChanged', { address });
    });
    this.writing = written.catch(() => {});
    return written;
  }

  async credential(address: string, id: string): Promise<Credential | undefined> {
    const credential = await this.secret<Credential>(`credential ${address} ${id}`);
    if (credential) this.core.secrets.remember(secretsOf(credential));
    return credential;
  }

  /** Stores a credential's secrets without changing which credentials are sent. */
  async keep(address: string, id: string, credential: Credential): Promise<void> {
    this.core.secrets.remember(secretsOf(credential));
    await this.core.secrets.set(`credential ${address} ${id}`, JSON.stringify(credential), 'record');
  }

  /** Stores a credential and sends it from now on, in place of any other that needs the same header. */
  async save(address: string, id: string, credential: Credential): Promise<void> {
    await this.keep(address, id, credential);
    await this.update(address, (profile) => {
      const entry = { id, settings: withoutSecrets(credential), active: true };
      const at = profile.credentials.findIndex((other) => other.id === id);
      profile.credentials[at < 0 ? profile.credentials.length : at] = entry;
      activate(profile, id, true);
    });
  }

  async remove(address: string, id: string): Promise<void> {
    await this.core.secrets.delete(`credential ${address} ${id}`);
    await this.update(
      address,
      (profile) => (profile.credentials = profile.credentials.filter((entry) => entry.id !== id)),
    );
  }

  async identity(address: string): Promise<Identity | undefined> {
    const identity = await this.secret<Identity>(`identity ${address}`);
    if (identity) this.core.secrets.remember(identitySecrets(identity));
    return identity;
  }

  async setIdentity(address: string, saved?: { identity: Identity; summary: CertificateSummary }): Promise<void> {
    if (saved) {
      this.core.secrets.remember(identitySecrets(saved.identity));
      await this.core.secrets.set(`identity ${address}`, JSON.stringify(saved.identity), 'record');
    } else await this.core.secrets.delete(`identity ${address}`);
    await this.update(address, (profile) => (profile.clientCertificate = saved?.summary));
  }

  /** Makes every saved credential known to masking. The keychain stays closed if there is none. */
  async rememberAll(): Promise<void> {
    for (const { key: address, text } of await this.core.recorder.listDocuments('sign-in')) {
      for (const { id } of (JSON.parse(text) as Profile).credentials) await this.credential(address, id);
    }
  }

  /** Deletes all that is saved for an agent. */
  async forget(address: string): Promise<void> {
    for (const { id } of (await this.read(address)).credentials) await this.remove(address, id);
    await this.setIdentity(address);
    await this.core.recorder.deleteDocument('sign-in', address);
    this.core.emit('authChanged', { address });
  }

  async proxy(): Promise<ProxySetting> {
    const stored = await this.core.recorder.getDocument('setting', 'proxy');
    return stored ? (JSON.parse(await this.core.secrets.unseal(stored)) as ProxySetting) : { mode: 'system' };
  }

  async setProxy(setting: ProxySetting): Promise<void> {
    await this.core.recorder.putDocument('setting', 'proxy', await this.core.secrets.seal(JSON.stringify(setting)));
  }

  private async secret<Value>(name: string): Promise<Value | undefined> {
    const text = await this.core.secrets.get(name, 'record');
    return text === undefined ? undefined : (JSON.parse(text) as Value);
  }
}

export function activate({ credentials }: Profile, id: string, active: boolean): void {
  const chosen = credentials.find((entry) => entry.id === id);
  if (!chosen) return;
  if (active) for (const entry of credentials) entry.active &&= slotOf(entry.settings) !== slotOf(chosen.settings);
  chosen.active = active;
}
