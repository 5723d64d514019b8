import type { SecretSource } from '../../shared/api/collections';
import type { Variable } from '../../shared/collections/variables';
import type { Core } from '../engine/core';

const ORIGINS = 'collection-origins';
/** A variable's name is no secret, so it lasts where there is no keychain too. */
const VARIABLES = 'collection-variables';

export interface Secret extends Variable {
  /** For a saved secret: the agent that it was given for. If there was none then, `first` becomes it. */
  agent?(first: () => Promise<string>): Promise<string>;
}

/**
 * A collection's secrets. They are kept by its folder, so no other collection can name them. Only the user names an
 * environment variable, since all that is in the folder may be a stranger's.
 */
export class SecretStore {
  constructor(
    private readonly core: Core,
    private readonly root: string,
  ) {}

  /** What was saved for this environment, or else for the whole collection. */
  async get(name: string, environment?: string): Promise<Secret> {
    const key = this.key(name, environment);
    const text = (await this.core.recorder.getDocument(VARIABLES, key)) ?? (await this.core.secrets.get(key, 'record'));
    if (text === undefined) return environment ? this.get(name) : this.read({});
    const held = JSON.parse(text) as SecretSource & { agent: string };
    const agent = async (first: () => Promise<string>): Promise<string> => {
      if (!held.agent) await this.set(name, environment, held, (held.agent = await first()));
      return held.agent;
    };
    return { ...this.read(held), agent };
  }

  read({ value: given, variable }: SecretSource): Secret {
    const value = (variable ? process.env[variable] : given) || undefined;
    if (value) this.core.secrets.remember([value]);
    return { value, variable, secret: true, source: variable ? `$${variable}` : 'your saved secrets' };
  }

  /** With neither a value nor a variable, it is deleted. */
  async set(name: string, environment: string | undefined, source: SecretSource, agent: string): Promise<void> {
    const { recorder, secrets } = this.core;
    const { value, variable } = source;
    const key = this.key(name, environment);
    if (value) secrets.remember([value]);
    await (value ? secrets.set(key, JSON.stringify({ value, agent }), 'record') : secrets.delete(key));
    if (variable) await recorder.putDocument(VARIABLES, key, JSON.stringify({ variable, agent }));
    else await recorder.deleteDocument(VARIABLES, key);
  }

  async allowedOrigins(): Promise<string[]> {
    return JSON.parse((await this.core.recorder.getDocument(ORIGINS, this.root)) ?? '[]') as string[];
  }

  async allowOrigin(origin: string): Promise<void> {
    const origins = new Set([...(await this.allowedOrigins()), origin]);
    await this.core.recorder.putDocument(ORIGINS, this.root, JSON.stringify([...origins]));
  }

  private key(name: string, environment = ''): string {
    return `collection ${JSON.stringify([this.root, environment, name])}`;
  }
}
