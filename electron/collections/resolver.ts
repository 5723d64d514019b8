import { pathToFileURL } from 'node:url';
import type { CallRequest } from '../../shared/api/calls';
import { consentReason } from '../../shared/auth/origins';
import { parseAddress, typedUrl } from '../../shared/card/address';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { httpUrl } from '../../shared/card/hosts';
import type { Inherited, RequestFile } from '../../shared/collections/file-schemas';
import { fillRequest, fillUrl } from '../../shared/collections/fill-request';
import { callOfFile, inherit } from '../../shared/collections/request-file';
import { Filler, type Scope } from '../../shared/collections/variables';
import type { Json } from '../../shared/json/json';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { withAttachments } from './attachments';
import type { Collection } from './collection';
import { SecretStore, type Secret } from './secret-store';

export interface Setting {
  environment?: string;
  /** From `--var`. */
  variables?: Record<string, string>;
  /** From `--agent`: what the user typed in place of the collection's agent. */
  agent?: string;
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

  /** Later sources win: collection, folders, environment, secrets, request, `--var`, captures. */
  async scope(folder: string, own: Inherited = {}): Promise<Scope> {
    const { environment, variables: given } = this.setting;
    const chosen = environment === undefined ? {} : this.collection.environment(environment);
    const scope: Scope = new Map();
    const add = (source: string, values: Iterable<[string, Json | undefined]>, literal = false): void => {
      for (const [name, value] of values) scope.set(name, { value: value === null ? '' : value, source, literal });
    };
    this.collection
      .levels(folder)
      .forEach(({ variables = {} }, depth) => add(depth > 0 ? 'folder' : 'collection', Object.entries(variables)));
    add(environment ?? '', Object.entries(chosen.variables ?? {}));
    const general = (this.collection.settings().secrets ?? []).filter((name) => chosen.variables?.[name] === undefined);
    for (const name of [...general, ...(chosen.secrets ?? [])])
      scope.set(name, await this.secrets.get(name, environment));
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
    const { agent } = inherit(this.collection.levels(folder), own);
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
    const whole = alone ? asked : inherit(this.collection.levels(folder), asked);
    const scope = await this.scope(folder, own);
    const filler = new Filler(scope);
    const replaced = !typed && this.isReplaced(whole.agent);
    const filled = fillRequest(replaced ? { ...whole, agent: undefined, url: own.url } : whole, filler);
    filler.assertResolved();
    const agent = filled.agent === typed ? typed : this.locate(whole.agent, filled.agent);
    const call = callOfFile({ ...filled, agent, params: withAttachments(this.collection, filled.params) });
    const secrets = [...filler.usedSecrets].map((name) => [name, scope.get(name)!] as const);
    return { ...call, allowOrigins: await this.consent(call, secrets) };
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
  private async consent(call: CallRequest, secrets: (readonly [string, Secret])[]): Promise<string[] | undefined> {
    const { access, agents } = this.core;
    const address = agents.addressOf(call.agent);
    const named = [call.url, call.wire?.url].flatMap((url) => (url ? typedUrl(url) : []));
    if (named.length === 0 && secrets.length === 0) return undefined;
    const agreed = await this.secrets.allowedOrigins();
    const require = async (what: string, home: string, targets: URL[]): Promise<void> => {
      const allowed = await access.allowedOrigins(home || address, agreed);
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
      await require(`your sign-in for ${address}`, address, named);
    }
    if (secrets.length === 0) return undefined;
    const own = httpUrl(address) ?? new URL(chooseEndpoint(await agents.resolve(call.agent), call).url);
    const tokenUrl = call.auth?.type === 'clientCredentials' ? call.auth.tokenUrl : undefined;
    const targets = [own, ...named, ...(tokenUrl ? [typedUrl(tokenUrl)] : [])];
    for (const [name, secret] of secrets) {
      const home = secret.agent || (await this.addressOf('')) || address;
      await require(`the secret {{${name}}}`, home, targets);
    }
    return agreed;
  }
}
