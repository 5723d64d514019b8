import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { CallRequest } from '../../shared/api/calls';
import type { OpenedRequest } from '../../shared/api/collections';
import type { FileKind, Inherited, RequestFile } from '../../shared/collections/file-schemas';
import { isLostCredential, withCredentialsNamed, withEmptyAuthLost } from '../../shared/collections/find-credentials';
import { maskSource } from '../../shared/collections/mask-source';
import { parseFile } from '../../shared/collections/parse-file';
import { kindOfFile, parentOf, stemOf } from '../../shared/collections/paths';
import { readYaml } from '../../shared/collections/read-yaml';
import { FileError } from '../../shared/collections/problem';
import { callOfFile, fileOfCall, unlessEmpty } from '../../shared/collections/request-file';
import { sameJson } from '../../shared/collections/same-json';
import { isVariableName } from '../../shared/collections/variables';
import { patchYaml, writeYaml } from '../../shared/collections/write-yaml';
import { parseJson, type JsonObject } from '../../shared/json/json';
import { UserError } from '../../shared/user-error';
import { withAttachments, withoutAttachments } from './attachments';
import type { Collection } from './collection';
import { Resolver } from './resolver';

export type Checks = Pick<RequestFile, 'expect' | 'capture'>;

const LISTED_CHECKS = ['textContains', 'textMatches', 'artifact'] as const;

/** Sets or removes top-level keys of a file, which is made if it does not exist. */
export function setKeys(collection: Collection, path: string, values: JsonObject): void {
  if (!collection.exists(path)) return collection.write(path, writeYaml(values));
  const text = collection.readText(path);
  const { json } = readYaml(text, path);
  const changed = patchYaml(text, path, json, { ...json, ...values });
  if (changed !== text) collection.write(path, changed);
}

/** Reads requests for editing, and writes them back without their credentials. */
export class Saver {
  /** The secrets that were made of typed credentials. */
  readonly secrets: string[] = [];
  /** Those of them that have no value, because only a mask or nothing was typed. */
  readonly unset: string[] = [];
  private readonly collection: Collection;

  constructor(private readonly resolver: Resolver) {
    this.collection = resolver.collection;
  }

  async open(path: string): Promise<OpenedRequest> {
    const text = this.collection.readText(path);
    const file = parseFile('request', text, path);
    const call = { ...callOfFile({ ...file, params: withAttachments(this.collection, file.params, true) }), agent: '' };
    const checks = JSON.stringify({ expect: file.expect, capture: file.capture });
    return {
      name: file.name || stemOf(path),
      call,
      checks,
      digest: createHash('sha256')
        .update(JSON.stringify([call, checks]))
        .digest('hex'),
      text,
      agent: await this.resolver.addressOf(parentOf(path), file),
    };
  }

  async save(path: string, text: string, call: CallRequest, checks: string): Promise<void> {
    this.refuseClash(path, text);
    const file = parseFile('request', text, path);
    const before = { ...fileOfCall(callOfFile(file)), ...tidyChecks(file) };
    const after = await this.fileFor(parentOf(path), call, parseJson(checks) as Checks, file);
    // A list of one may be written either way, so only a change of meaning counts as an edit.
    const { json } = readYaml(text, path);
    const written = { ...before, expect: json.expect ?? undefined };
    const expect = Object.entries(after.expect ?? {}).map(([key, value]) => {
      const same = sameJson(value, (before.expect as JsonObject | undefined)?.[key]);
      return [key, same ? (written.expect as JsonObject)[key] : value];
    });
    this.refuseClash(path, text);
    this.write(
      'request',
      path,
      patchYaml(text, path, written, { ...after, expect: unlessEmpty(Object.fromEntries(expect)) }),
    );
  }

  /** Adds a request at the end of a folder. Gives its path. */
  async add(folder: string, name: string, call: CallRequest, checks: Checks, seq?: number): Promise<string> {
    const file = await this.fileFor(folder, call, checks);
    const path = this.collection.freePath(folder, name, '.yml');
    this.write('request', path, writeYaml({ name, seq: seq ?? (await nextSeq(this.collection, folder)), ...file }));
    return path;
  }

  /** Saves YAML as it was typed, but for its credentials. A broken file is saved too, unless it holds one. */
  async saveSource(path: string, base: string, typed: string): Promise<string> {
    const kind = kindOfFile(path);
    let text = typed;
    const isNew = base === '' && !this.collection.exists(path);
    if (!isNew) this.refuseClash(path, base);
    try {
      const { json } = readYaml(text, path);
      // Unchecked, so that a fault elsewhere in the file does not let its credentials through.
      const own = kind === 'environment' ? {} : (json as Inherited);
      const environment = kind === 'environment' ? stemOf(path) : undefined;
      const found = await this.findSecrets(environment ? '' : parentOf(path), json, own, environment);
      const declares = (kind === 'collection' || environment) && found.names.length > 0;
      const secrets = declares ? [...new Set([json.secrets ?? [], found.names].flat())] : json.secrets;
      if (!declares) this.declare(found.names);
      text = patchYaml(text, path, json, { ...found.file, secrets });
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      if (maskSource(typed, path, base) !== typed) {
        throw new UserError(
          `Nothing was saved, because a credential would stay in the file. First fix ${error.message}`,
          'usage',
        );
      }
    }
    this.collection.write(path, text);
    return text;
  }

  private async fileFor(folder: string, call: CallRequest, checks: Checks, saved?: RequestFile): Promise<RequestFile> {
    const { core } = this.resolver;
    const typed = fileOfCall(call);
    const agent = call.agent ? await this.agentToWrite(folder, call.agent) : saved?.agent;
    const found = await this.findSecrets(folder, { ...typed, agent }, { agent });
    const params = withoutAttachments(this.collection, found.file.params, saved?.params);
    const file = { ...found.file, params, ...tidyChecks(checks) };
    if (core.secrets.appearsIn(JSON.stringify(file))) {
      throw new UserError('The request holds one of your secrets, so it was not saved. Write {{name}} in its place.');
    }
    this.declare(found.names);
    return file;
  }

  /** Nothing, when it is the agent that the request inherits. */
  private async agentToWrite(folder: string, agent: string): Promise<string | undefined> {
    if (agent.includes('{{')) return agent;
    const { core } = this.resolver;
    const address = core.agents.addressOf(agent);
    if (address === (await this.resolver.addressOf(folder))) return undefined;
    let written = /^https?:/.test(agent) ? agent : address;
    if (!/^https?:/.test(address)) {
      const { name, card } = await core.agents.resolve(agent, { cached: true });
      const usual = posix.join('attachments', `${name.replace(/[^\p{L}\p{N}]+/gu, '-')}.json`);
      const held = this.collection.exists(usual) && this.collection.readText(usual) === card;
      written = held ? usual : this.collection.freePath('attachments', posix.basename(usual, '.json'), '.json');
      this.collection.write(written, card);
    }
    if (this.collection.levels(folder).some((level) => level.agent !== undefined)) return written;
    if (written.includes('?')) return written;
    setKeys(this.collection, this.collection.settingsPath(''), { agent: written });
    return undefined;
  }

  /** Moves literal credentials to the keychain. A name that holds another value is never reused. */
  private async findSecrets<File extends object>(
    folder: string,
    typed: File,
    own: Inherited,
    environment?: string,
  ): Promise<{ file: File; names: string[] }> {
    const found = new Map<string, { value?: string; hint: string }>();
    const kind = environment ? 'environment' : 'request';
    const file = environment ? typed : withEmptyAuthLost(typed);
    // Masks look alike, whatever they stood for.
    const keyOf = (value: string, hint: string): string => (isLostCredential(value) ? `${value}\n${hint}` : value);
    withCredentialsNamed(kind, file, (value, hint) => {
      found.getOrInsert(keyOf(value, hint), { value: isLostCredential(value) ? undefined : value, hint });
      return '';
    });
    if (found.size === 0) return { file, names: [] };
    const { resolver, collection } = this;
    const scope = await resolver.scope(folder).catch(() => new Map<string, never>());
    const elsewhere = collection.environments().flatMap(({ problem, name }) => {
      const { variables = {}, secrets = [] } = problem ? {} : collection.environment(name);
      return name === environment ? [] : [...Object.keys(variables), ...(environment ? [] : secrets)];
    });
    const forWhom = environment ? new Resolver(resolver.core, collection, { environment }) : resolver;
    const agent = await forWhom.addressOf(folder, own);
    const names = new Map<string, string>();
    for (const [key, { value, hint }] of found) {
      const stem = isVariableName(hint) ? hint : 'secret';
      let name = stem;
      const fits = (): boolean => {
        const taken = scope.get(name);
        if ([...names.values()].includes(name)) return false;
        return value && taken?.secret ? taken.value === value || !!environment : !taken && !elsewhere.includes(name);
      };
      for (let copy = 2; !fits(); copy++) name = `${stem}${copy}`;
      names.set(key, name);
      if (!value) this.unset.push(name);
      else if (environment || scope.get(name)?.value !== value)
        await resolver.secrets.set(name, environment, { value }, agent);
    }
    this.secrets.push(...[...names.values()].filter((name) => !this.secrets.includes(name)));
    const named = withCredentialsNamed(kind, file, (value, hint) => names.get(keyOf(value, hint))!);
    return { file: named, names: [...names.values()] };
  }

  private declare(names: string[]): void {
    if (names.length === 0) return;
    const secrets = [...new Set([...(this.collection.settings().secrets ?? []), ...names])];
    setKeys(this.collection, this.collection.settingsPath(''), { secrets });
  }

  private refuseClash(path: string, text: string): void {
    if (this.collection.exists(path) && this.collection.readText(path) === text) return;
    throw new UserError(`${path} was changed outside A2A Lens since it was opened.`, 'clash');
  }

  /** What could not be read back is not written. */
  private write(kind: FileKind, path: string, text: string): void {
    parseFile(kind, text, path);
    this.collection.write(path, text);
  }
}

/** The `seq` that puts a new item last. */
export async function nextSeq(collection: Collection, folder: string): Promise<number> {
  const siblings = collection.exists(folder) ? await collection.children(folder) : [];
  return siblings.reduce((last, { seq = 0 }) => Math.max(last, Math.floor(seq)), siblings.length) + 1;
}

/** A list of one is written as its item, and an empty one not at all. */
function tidyChecks({ expect, capture }: Checks): Checks {
  const tidy = { ...expect, values: unlessEmpty(expect?.values) } as Record<string, unknown>;
  for (const key of LISTED_CHECKS) {
    const list = [tidy[key] ?? []].flat();
    tidy[key] = list.length > 1 ? list : list[0];
  }
  const given = Object.entries(tidy).filter(([, value]) => value !== undefined);
  return { expect: unlessEmpty(Object.fromEntries(given)), capture: unlessEmpty(capture) };
}
