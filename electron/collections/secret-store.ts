import { secretEnvName, type Variable } from '../../shared/collections/variables';
import type { Core } from '../engine/core';

const ORIGINS = 'collection-origins';

export interface Secret extends Variable {
  /** For a value from the keychain: the agent that it was given for. If there was none then, `first` becomes it. */
  agent?(first: () => Promise<string>): Promise<string>;
}

interface Stored {
  value: string;
  agent: string;
  environment?: string;
}

/** A collection's secrets. They are kept by its folder, so no other collection can name them. */
export class SecretStore {
  constructor(
    private readonly core: Core,
    private readonly root: string,
  ) {}

  /** From the environment variable, or else the keychain: for this environment, then for the whole collection. */
  async get(name: string, environment?: string): Promise<Secret> {
    const variable = secretEnvName(name);
    const given = process.env[variable];
    const held = given ? undefined : ((await this.stored(name, environment)) ?? (await this.stored(name)));
    const value = given || held?.value;
    if (value) this.core.secrets.remember([value]);
    const agent = async (first: () => Promise<string>): Promise<string> => {
      if (!held!.agent) await this.set(name, held!.environment, held!.value, (held!.agent = await first()));
      return held!.agent;
    };
    return { value, agent: held && agent, secret: true, source: given ? variable : 'your saved secrets' };
  }

  async set(name: string, environment: string | undefined, value: string, agent: string): Promise<void> {
    const key = this.key(name, environment);
    if (!value) return this.core.secrets.delete(key);
    this.core.secrets.remember([value]);
    await this.core.secrets.set(key, JSON.stringify({ value, agent }), 'record');
  }

  async allowedOrigins(): Promise<string[]> {
    return JSON.parse((await this.core.recorder.getDocument(ORIGINS, this.root)) ?? '[]') as string[];
  }

  async allowOrigin(origin: string): Promise<void> {
    const origins = new Set([...(await this.allowedOrigins()), origin]);
    await this.core.recorder.putDocument(ORIGINS, this.root, JSON.stringify([...origins]));
  }

  private async stored(name: string, environment?: string): Promise<Stored | undefined> {
    const text = await this.core.secrets.get(this.key(name, environment), 'record');
    return text === undefined ? undefined : { ...JSON.parse(text), environment };
  }

  private key(name: string, environment = ''): string {
    return `collection ${JSON.stringify([this.root, environment, name])}`;
  }
}
