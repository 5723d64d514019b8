import { pathToFileURL } from 'node:url';
import type { CallRequest } from '../../shared/api/calls';
import { consentReason } from '../../shared/auth/origins';
import { parseAddress, typedUrl } from '../../shared/card/address';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import type { Inherited, RequestFile } from '../../shared/collections/file-schemas';
import { fillRequest, fillUrl } from '../../shared/collections/fill-request';
import { parentOf } from '../../shared/collections/paths';
import { callOfFile, inherit } from '../../shared/collections/request-file';
import { Filler, variablesIn, type Scope } from '../../shared/collections/variables';
import { httpUrl } from '../../shared/hosts';
import type { Json } from '../../shared/json/json';
import { headerFields } from '../../shared/masking/credential-fields';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { withAttachments } from './attachments';
import type { Collection } from './collection';
import { SecretStore, type Secret } from './secret-store';

export interface Setting {
  environment?: string;
  /** From `--var`. */
  variables?: Record<string, string>;
  /** From `--secret-env`: each secret, with the environment variable that holds it. */
  secretEnv?: [name: string, variable: string][];
  /** From `--agent`: what the user typed in place of the collection's agent. */
  agent?: string;
  /** The user gave headers with -H, which count as credentials. */
  ownHeaders?: boolean;
}

/** Something that may go only to the host of the agent at `home`. */
interface Guarded {
  what: string;
  home: string;
}

/** Turns a collection's requests into calls, for one environment. */
export class Resolver {
  readonly secrets: SecretStore;

  constructor(
    readonly core: Core,
    readonly collection: Collection,
    readonly setting: Setting,
    /** A name is there without a value when its capture failed. */
    readonly captured = new Map<string, Json | undefined>(),
  ) {
    this.secrets = new SecretStore(core, collection.root);
  }

  /** Later sources win: collection, folders, its secrets, environment, its secrets, request, `--var`, captures. */
  async scope(folder: string, own: Inherited = {}): Promise<Scope> {
    const { environment, variables: given, secretEnv } = this.setting;
    const chosen = environment === undefined ? {} : this.collection.environment(environment);
    const scope: Scope = new Map();
    const add = (source: string, values: Iterable<[string, Json | undefined]>, literal = false): void => {
      for (const [name, value] of values) scope.set(name, { value: value === null ? '' : value, source, literal });
    };
    this.collection
      .levels(folder)
      .forEach(({ variables = {} }, depth) => add(depth > 0 ? 'folder' : 'collection', Object.entries(variables)));
    const named = new Map(secretEnv);
    const addSecrets = async (names: string[]): Promise<void> => {
      for (const name of names) {
        const variable = named.get(name);
        scope.set(name, variable ? this.secrets.read({ variable }) : await this.secrets.get(name, environment));
      }
    };
    await addSecrets([...(this.collection.settings().secrets ?? []), ...named.keys()]);
    add(environment ?? '', Object.entries(chosen.variables ?? {}));
    await addSecrets(chosen.secrets ?? []);
    add('request', Object.entries(own.variables ?? {}));
    for (const [name, value] of Object.entries(given ?? {})) {
      const secret = scope.get(name)?.secret;
      if (secret) this.core.secrets.remember([value]);
      scope.set(name, { value, secret, source: '--var', literal: true });
    }
    add('captured', this.captured, true);
    return scope;
  }

  /** The agent of a request or folder, in a form that the engine can take. It makes no request. */
  async agentOf(folder: string, own: Inherited = {}): Promise<string> {
    const { agent } = inherit(this.levels(folder), own);
    const filler = new Filler(await this.scope(folder, own));
    const filled = this.isReplaced(agent) ? agent : fillUrl(agent ?? '', filler);
    filler.assertResolved();
    return this.locate(agent, filled);
  }

  /** As `agentOf`, but an address to show, or '' when there is none. */
  async addressOf(folder: string, own?: Inherited): Promise<string> {
    return this.agentOf(folder, own)
      .then((agent) => this.core.agents.addressOf(agent))
      .catch(() => '');
  }

  /** `typed` is an agent that the user chose in the window. With `alone`, the request inherits only variables. */
  async resolve(folder: string, own: RequestFile, { typed = '', alone = false } = {}): Promise<CallRequest> {
    const asked = typed ? { ...own, agent: typed } : own;
    const whole = alone ? asked : inherit(this.levels(folder), asked);
    const scope = await this.scope(folder, own);
    const filler = new Filler(scope);
    const replaced = !typed && this.isReplaced(whole.agent);
    const filled = fillRequest(replaced ? { ...whole, agent: undefined, url: own.url } : whole, filler);
    filler.assertResolved();
    const agent = filled.agent === typed ? typed : this.locate(whole.agent, filled.agent);
    const call = callOfFile({ ...filled, agent, params: withAttachments(this.collection, filled.params) });
    const guarded = alone ? [] : await this.inheritedCredentials(folder, own);
    const home = async (): Promise<string> => (await this.addressOf('')) || this.core.agents.addressOf(agent);
    if (this.setting.ownHeaders) guarded.push({ what: 'your headers', home: await home() });
    for (const name of filler.usedSecrets) {
      const secret: Secret = scope.get(name)!;
      guarded.push({ what: `the secret {{${name}}}`, home: (await secret.agent?.(home)) ?? (await home()) });
    }
    return { ...call, allowOrigins: await this.consent(call, guarded) };
  }

  /** Credentials belong to the agent of the collection or folder that sets them. */
  private async inheritedCredentials(folder: string, below: Inherited): Promise<Guarded[]> {
    const level = this.collection.levels(folder).at(-1)!;
    const overridden = Object.keys(below.headers ?? {}).map((name) => name.toLowerCase());
    const gives =
      (!below.auth && level.auth && level.auth.type !== 'none') ||
      Object.entries(level.headers ?? {}).some(
        (header) => !overridden.includes(header[0].toLowerCase()) && headerFields(header).length > 0,
      );
    const home = gives && (await this.addressOf(folder));
    const above = folder === '' ? [] : await this.inheritedCredentials(parentOf(folder), inherit([level], below));
    return home ? [{ what: 'the credentials that the request inherits', home }, ...above] : above;
  }

  /** Whoever writes `agent: URL` in an environment means requests to go there, and not to the collection's agent. */
  private levels(folder: string): Inherited[] {
    const { environment, variables, agent: replaced } = this.setting;
    const levels = this.collection.levels(folder);
    const chosen = environment === undefined ? {} : this.collection.environment(environment);
    const given = variables?.agent ?? chosen.variables?.agent;
    const isAddress = typeof given === 'string' && /^https?:\/\/|^\S+:\d+(\/|$)|\.json$/i.test(given);
    const isUsed = variablesIn(levels[0]!.agent ?? '').some(({ name }) => name === 'agent');
    return isAddress && !isUsed && !replaced
      ? levels.with(0, { ...levels[0], agent: '{{agent}}', url: undefined })
      : levels;
  }

  private isReplaced(written: string | undefined): boolean {
    return this.setting.agent !== undefined && written === this.collection.settings().agent;
  }

  private locate(written: string | undefined, filled: string | undefined): string {
    if (this.isReplaced(written)) return this.setting.agent!;
    if (!filled) throw new UserError('No agent is named. Add “agent: URL” to collection.yml.', 'usage');
    const address = parseAddress(filled);
    if (address.kind !== 'file') return address.kind === 'url' ? address.url : address.text;
    this.collection.readText(address.path);
    return pathToFileURL(this.collection.locate(address.path)).href;
  }

  /** A file can name any host, so secrets and the agent's sign-in go only where the user has sent them or agreed. */
  private async consent(call: CallRequest, guarded: Guarded[]): Promise<string[] | undefined> {
    const { access, agents } = this.core;
    const address = agents.addressOf(call.agent);
    const named = [call.url, call.wire?.url].flatMap((url) => (url ? typedUrl(url) : []));
    if (named.length === 0 && guarded.length === 0) return undefined;
    const agreed = await this.secrets.allowedOrigins();
    const demandConsent = async (what: string, home: string, targets: URL[]): Promise<void> => {
      const allowed = await access.allowedOrigins(home, agreed);
      const refused = targets.find((target) => consentReason(home, target, allowed));
      if (!refused) return;
      const origin = this.core.secrets.maskText(refused.origin);
      const reason = `The collection would send ${what} to ${origin}, which it was not given for.`;
      const details = { origin, reason, root: this.collection.root };
      throw new UserError(
        `${reason} Allow that origin to send it (--allow-origin ${origin}).`,
        'collection-consent',
        details,
      );
    };

    if (named.length > 0 && call.auth === undefined && (await access.isSignedIn(address))) {
      await demandConsent(`your sign-in for ${address}`, address, named);
    }
    if (guarded.length === 0) return undefined;
    const own = httpUrl(address) ?? new URL(chooseEndpoint(await agents.resolve(call.agent), call).url);
    const tokenUrl = call.auth?.type === 'clientCredentials' ? call.auth.tokenUrl : undefined;
    const targets = [own, ...named, ...(tokenUrl ? [typedUrl(tokenUrl)] : [])];
    for (const { what, home } of guarded) await demandConsent(what, home, targets);
    return agreed;
  }
}
