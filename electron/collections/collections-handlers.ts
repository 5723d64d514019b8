import type { collectionsApi, MadeSecrets } from '../../shared/api/collections';
import type { Handlers } from '../../shared/api/method';
import { normalOrigin } from '../../shared/auth/origins';
import { expectations, FORMAT } from '../../shared/collections/file-schemas';
import { ENVIRONMENTS, parentOf, stemOf, YAML_EXTENSION } from '../../shared/collections/paths';
import { fileOfCall } from '../../shared/collections/request-file';
import { junitReport } from '../../shared/collections/run-results';
import { ENV_NAME, Filler, GENERATED, isVariableName, textOfValue } from '../../shared/collections/variables';
import { excerpt } from '../../shared/format';
import { parseJson } from '../../shared/json/json';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { addFolder, duplicateItem, moveItem, removeItem, renameItem, restoreItem } from './arrange';
import type { Collection } from './collection';
import type { Run } from './runner';
import { Saver, setKeys, type Checks } from './saver';
import { newCollectionFolder, Shelf } from './shelf';

const KEPT_RUNS = 20;
const NEW_ENVIRONMENT = `# A value for each {{name}}, such as\n#   baseUrl: http://localhost:9999\nvariables: {}\n`;

export function handlers(core: Core): Handlers<typeof collectionsApi> {
  const shelf = new Shelf(core);
  const runs = new Map<string, { run: Run; stop: AbortController }>();
  core.onClose(() => runs.forEach(({ stop }) => stop.abort()));

  /** The watcher would tell too, but later, and not on every file system. */
  async function changing<Result>(root: string, change: (collection: Collection) => Result): Promise<Awaited<Result>> {
    try {
      return await change(await shelf.get(root));
    } finally {
      core.emit('collectionChanged', { root });
    }
  }

  async function saving<Result>(
    where: { root: string; environment?: string },
    save: (saver: Saver, collection: Collection) => Promise<Result>,
  ): Promise<Result & MadeSecrets> {
    const saver = new Saver(await shelf.resolver(where));
    const result = await changing(where.root, (collection) => save(saver, collection));
    return { ...result, secrets: saver.secrets, unset: saver.unset };
  }

  /** What the file of an open request says that a tab does not edit. */
  function savedPart(collection: Collection, path: string): { folder: string; agent?: string; variables?: never } {
    if (!YAML_EXTENSION.test(path)) return { folder: path };
    const { agent, variables } = collection.exists(path) ? collection.read('request', path) : ({} as never);
    return { folder: parentOf(path), agent, variables: variables as never };
  }

  return {
    list: () => shelf.list(),
    open: ({ folder }) => shelf.open(folder),
    close: ({ root }) => shelf.close(root),
    create({ name, agent }) {
      const collection = newCollectionFolder(core.home, name);
      setKeys(collection, 'collection.yml', { format: FORMAT, name, agent });
      return shelf.open(collection.root);
    },

    read: async (input) => new Saver(await shelf.resolver(input)).open(input.path),
    save: ({ path, text, call, checks, ...where }) =>
      saving(where, (saver) => saver.save(path, text, call, checks).then(() => ({}))),
    add: ({ path, name, call, checks, ...where }) =>
      saving(where, async (saver) => ({ path: await saver.add(path, name, call, parseJson(checks) as Checks) })),
    addConversation: ({ path, name, recordingId, ...where }) =>
      saving(where, async (saver, collection) => {
        const steps = await (await import('./save-conversation')).conversationSteps(core, recordingId);
        const folder = await addFolder(collection, path, name);
        for (const step of steps) await saver.add(folder, step.name, step.call, step.checks);
        return { path: folder };
      }),
    addFolder: ({ root, path, name }) => changing(root, (collection) => addFolder(collection, path, name)),
    addEnvironment: ({ root, name }) =>
      changing(root, (collection) => {
        const path = collection.freePath(ENVIRONMENTS, name, '.yml');
        collection.write(path, NEW_ENVIRONMENT);
        return path;
      }),
    async readSource({ root, path: asked }) {
      const collection = await shelf.get(root);
      const path = YAML_EXTENSION.test(asked) ? asked : collection.settingsPath(asked);
      return { path, text: stemOf(path) === 'folder' && !collection.exists(path) ? '' : collection.readText(path) };
    },
    saveSource({ path, base, text, ...where }) {
      if (!YAML_EXTENSION.test(path)) throw new UserError(`${path} is not a YAML file.`, 'usage');
      return saving(where, async (saver) => ({ text: await saver.saveSource(path, base, text) }));
    },
    rename: ({ root, path, name }) => changing(root, (collection) => renameItem(collection, path, name)),
    duplicate: ({ root, path }) => changing(root, (collection) => duplicateItem(collection, path)),
    move: ({ root, path, folder, before }) =>
      changing(root, (collection) => moveItem(collection, path, folder, before)),
    remove: ({ root, path }) => changing(root, (collection) => removeItem(collection, path, shelf.trash)),
    restore: ({ root, path, ticket }) =>
      changing(root, (collection) => restoreItem(collection, path, shelf.trash, ticket)),

    inherited: async ({ root, path }) => (await shelf.get(root)).inheritedIn(parentOf(path)),
    async variables(input) {
      const resolver = await shelf.resolver(input);
      const { folder, ...own } = savedPart(resolver.collection, input.path);
      const scope = await resolver.scope(folder, own);
      const shown = (name: string): string | undefined => {
        const filler = new Filler(scope);
        try {
          const text = core.secrets.maskText(textOfValue(filler.json(`{{${name}}}`)));
          return filler.usedSecrets.size > 0 ? undefined : excerpt(text, 300);
        } catch {
          return undefined;
        }
      };
      return [
        ...[...scope].map(([name, { value, source, variable, secret = false }]) => {
          const set = value !== undefined;
          return { name, source, secret, variable, set, value: set ? shown(name) : undefined };
        }),
        ...Object.entries(GENERATED).map(([name, { about }]) => {
          return { name, source: 'generated', secret: false, set: true, value: about };
        }),
      ];
    },
    secretStorage: () => core.secrets.storage(),
    setSecret: ({ name, value, variable, ...where }) =>
      changing(where.root, async (collection) => {
        if (!isVariableName(name)) throw new UserError('A name has letters, digits, _, - and . only.', 'usage');
        if (variable && !ENV_NAME.test(variable)) {
          throw new UserError('The name of an environment variable has letters, digits and _ only.', 'usage');
        }
        const resolver = await shelf.resolver(where);
        const declared = collection.settings().secrets ?? [];
        if (!(await resolver.scope('')).get(name)?.secret) {
          setKeys(collection, collection.settingsPath(''), { secrets: [...new Set([...declared, name])] });
        }
        await resolver.secrets.set(name, where.environment, { value, variable }, await resolver.addressOf(''));
      }),
    allowOrigin: async ({ root, origin }) => (await shelf.resolver({ root })).secrets.allowOrigin(normalOrigin(origin)),
    async resolve({ call, ...where }) {
      const resolver = await shelf.resolver(where);
      const { folder, ...saved } = savedPart(resolver.collection, where.path);
      const own = { ...fileOfCall(call), ...saved };
      const resolved = await resolver.resolve(folder, own, { typed: call.agent, alone: where.path === '' });
      return { ...resolved, recordingId: call.recordingId, allowSecretInMessage: call.allowSecretInMessage };
    },
    async check({ root, path = '', environment, checks, recordingId, exchange }) {
      if ((await core.recorder.overview(recordingId)).openExchanges > 0) return undefined;
      const { judge, rulesOf } = await import('./judge');
      const { expect = {}, capture } = parseJson(checks) as Checks;
      const read = expectations.safeParse(expect);
      if (!read.success) {
        const [issue] = read.error.issues;
        throw new UserError(`The check ${issue!.path.join('.')} ${issue!.message}.`, 'usage');
      }
      const own = { expect: read.data, capture };
      if (root === undefined) return (await judge(core, recordingId, exchange, own)).checks;
      const resolver = await shelf.resolver({ root, environment });
      const { folder, variables } = savedPart(resolver.collection, path);
      const judged = await judge(core, recordingId, exchange, await rulesOf(resolver, folder, { ...own, variables }));
      for (const [name, value] of judged.captured) resolver.captured.set(name, value);
      if (judged.captured.size > 0) core.emit('collectionChanged', { root });
      return judged.checks;
    },

    async run({ runId, path, matrix, ...where }) {
      const stop = new AbortController();
      const [{ Run }, resolver] = await Promise.all([import('./runner'), shelf.resolver(where)]);
      // As in CI, a whole collection must not lean on what an earlier run captured.
      if (path === '') resolver.captured.clear();
      const run = new Run(resolver, {
        path,
        matrix,
        signal: stop.signal,
        onStart: (running, total) => core.emit('runProgressed', { runId, total, running }),
        onResult: (result, total) => core.emit('runProgressed', { runId, total, result }),
      });
      runs.set(runId, { run, stop });
      if (runs.size > KEPT_RUNS) runs.delete(runs.keys().next().value!);
      await changing(where.root, () => run.go());
    },
    stopRun: ({ runId }) => runs.get(runId)?.stop.abort(),
    report({ runId, format }) {
      const run = runs.get(runId)?.run;
      if (!run) throw new UserError('That run is no longer held. Run it again.');
      return format === 'json' ? run.jsonReport() : junitReport(run.resolver.collection.name, run.results);
    },

    export: async ({ format, ...where }) =>
      (await import('./exchange')).exportCollection(await shelf.resolver(where), format),
    async import({ file }) {
      const { importCollection } = await import('./exchange');
      const imported = await importCollection(core, file, (name) => newCollectionFolder(core.home, name));
      await shelf.open(imported.root);
      return imported;
    },
    readCurl: async ({ command }) => (await import('../../shared/collections/read-curl')).readCurl(command),
  };
}
