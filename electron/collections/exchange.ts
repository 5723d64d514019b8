import { readFileSync, rmSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import type { Imported } from '../../shared/api/collections';
import { parseAddress } from '../../shared/card/address';
import { FORMAT } from '../../shared/collections/file-schemas';
import { leavingOut, withCredentialsNamed } from '../../shared/collections/find-credentials';
import { formatProblem } from '../../shared/collections/parse-file';
import { kindOfFile, YAML_EXTENSION } from '../../shared/collections/paths';
import { isPostman, readPostman, type PostmanFolder } from '../../shared/collections/postman/read-postman';
import { describeProblem } from '../../shared/collections/problem';
import { unlessEmpty } from '../../shared/collections/request-file';
import { variablesIn } from '../../shared/collections/variables';
import { readYaml } from '../../shared/collections/read-yaml';
import { patchYaml, writeYaml } from '../../shared/collections/write-yaml';
import { formatBytes } from '../../shared/format';
import { readJsonBody } from '../../shared/protocol/json-body';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { attachmentPaths } from './attachments';
import type { Collection } from './collection';
import { decodeText } from './folder';
import { Resolver } from './resolver';
import { Saver, setKeys } from './saver';

const KIND = 'a2a-lens-collection';
const MAX_IMPORT_BYTES = 300_000_000;

const bundle = z.object({
  name: z.string().catch('Unnamed'),
  /** YAML as text, so that comments survive, and anything else as base64. */
  files: z.record(z.string(), z.union([z.string(), z.object({ base64: z.base64() })])),
});

export async function exportCollection(
  resolver: Resolver,
  format: 'lens' | 'postman',
): Promise<{ text: string; leftOut: string[] }> {
  if (format === 'postman') return (await import('./export-postman')).exportPostman(resolver);
  const { collection } = resolver;
  const { name, items, environments, problem } = await collection.view();
  if (problem) throw new UserError(describeProblem(problem), 'usage');
  const paths = new Set<string>();
  for (const { path, kind, problem: broken } of [{ path: '', kind: 'folder', problem }, ...items]) {
    const own = kind === 'folder' ? collection.settingsPath(path) : path;
    if (collection.exists(own)) paths.add(own);
    if (!broken) for (const used of filesUsedBy(collection, path, kind === 'folder')) paths.add(used);
  }
  const files: z.infer<typeof bundle>['files'] = {};
  const leftOut: string[] = [];
  for (const path of [...paths, ...environments.map((environment) => environment.path)]) {
    try {
      files[path] = YAML_EXTENSION.test(path)
        ? withoutCredentials(collection.readText(path), path, leftOut)
        : { base64: collection.readBytes(path).toString('base64') };
    } catch (error) {
      leftOut.push(messageOf(error));
    }
  }
  return { text: `${JSON.stringify({ kind: KIND, format: FORMAT, name, files }, null, 2)}\n`, leftOut };
}

/** Throws for YAML that cannot be read, since nobody can tell what it holds. */
function withoutCredentials(text: string, path: string, leftOut: string[]): string {
  const { json } = readYaml(text, path);
  const nameSecret = leavingOut((line) => leftOut.push(`${path}: ${line}`));
  return patchYaml(text, path, json, withCredentialsNamed(kindOfFile(path), json, nameSecret));
}

/** Only what the collection names is exported, never whatever else lies in its folder. */
function filesUsedBy(collection: Collection, path: string, isFolder: boolean): string[] {
  const request = isFolder ? undefined : collection.read('request', path);
  const { agent, expect } = request ?? collection.levels(path).at(-1)!;
  const isCard = !!agent && /\.json$/i.test(agent) && variablesIn(agent).length === 0;
  return [
    ...attachmentPaths(request?.params),
    ...(isCard && parseAddress(agent).kind === 'file' ? [agent] : []),
    ...(typeof expect?.dataSchema === 'string' ? [expect.dataSchema] : []),
  ];
}

/** Reads an exported collection or a Postman one into the empty folder that `makeFolder` gives. */
export async function importCollection(
  core: Core,
  file: string,
  makeFolder: (name: string) => Collection,
): Promise<Imported> {
  const refuse = (why: string): UserError => new UserError(`${basename(file)} ${why}.`, 'usage');
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw refuse('is not a file');
  if (stats.size > MAX_IMPORT_BYTES) throw refuse(`is larger than ${formatBytes(MAX_IMPORT_BYTES)}`);
  const { json, fault } = readJsonBody(decodeText(readFileSync(file), basename(file)));
  if (json === undefined) throw refuse(fault!);
  const { kind, format = FORMAT } = (json ?? {}) as { kind?: unknown; format?: unknown };
  const problem = kind === KIND && formatProblem(format);
  if (problem) throw new UserError(`${basename(file)}: ${problem}`, 'usage');
  const { data: own, error: damage } = kind === KIND ? bundle.safeParse(json) : {};
  if (damage) throw refuse(`is damaged at “${damage.issues[0]!.path.join('.')}”. Export the collection again`);
  const postman = isPostman(json) ? readPostman(json) : undefined;
  if (!own && !postman) throw refuse('is neither an exported collection nor a Postman 2.1 collection');

  const collection = makeFolder((own ?? postman!.top).name);
  const leftOut = postman?.leftOut ?? [];
  try {
    for (const [path, content] of Object.entries(own?.files ?? {})) {
      collection.write(path, typeof content === 'string' ? content : Buffer.from(content.base64, 'base64'));
    }
    if (postman) await writeFolder(new Saver(new Resolver(core, collection, {})), collection, '', postman.top, leftOut);
    collection.settings();
  } catch (error) {
    rmSync(collection.root, { recursive: true });
    throw error;
  }
  const requests = (await collection.itemsBelow('')).filter((item) => item.kind === 'request').length;
  return { root: collection.root, requests, leftOut };
}

async function writeFolder(
  saver: Saver,
  collection: Collection,
  path: string,
  { name, auth, agent, variables, children }: PostmanFolder,
  leftOut: string[],
  seq?: number,
): Promise<void> {
  const settings = collection.settingsPath(path);
  const top = { format: path === '' ? FORMAT : undefined, name, seq, agent };
  // The plain part goes first, since a secret is kept for the agent that the collection names.
  setKeys(collection, settings, { ...top, variables: unlessEmpty(variables.plain) });
  const whole = writeYaml({ ...top, auth, variables: unlessEmpty({ ...variables.plain, ...variables.secret }) });
  await saver.saveSource(settings, collection.readText(settings), whole);
  for (const [index, child] of children.entries()) {
    if ('children' in child) {
      await writeFolder(saver, collection, collection.freePath(path, child.name, ''), child, leftOut, index + 1);
    } else {
      await saver
        .add(path, child.name, child.call, {}, index + 1)
        .catch((error: unknown) => leftOut.push(`${child.name}: ${messageOf(error)}`));
    }
  }
}
