import { kindOfFile, parentOf, stemOf, YAML_EXTENSION } from '../../shared/collections/paths';
import { activateTab, openTab, tabsOfKind, updateTab } from '../app/tab-store';
import { engine, useCollections, type Place } from './collection-store';

export interface SourceData extends Place {
  /** Of the collection, folder, environment or request that the file describes. */
  name: string;
  /** The edit, with a mask for each credential that was typed into it. */
  text: string;
  /** The edit as it was typed, while that differs from `text`. A member with such a name is stored encrypted. */
  textWithSecret?: string;
  /** A file that has a form shows that, unless the user chose this. */
  asYaml?: boolean;
  /** The file when the text last matched it. */
  base: string;
}

export interface RunData extends Place {
  name: string;
  matrix?: boolean;
  /** What is left of a run after a restart. */
  last?: { tally: string; endedAt: number };
}

/** Shows the tab of this kind for a place, and gives its id. */
export function showPlace<Data extends Place>(kind: string, data: Data): string {
  const open = tabsOfKind<Place>(kind).find((tab) => tab.data.root === data.root && tab.data.path === data.path);
  if (open) activateTab(open.id);
  return open?.id ?? openTab({ kind, data });
}

/** Opens the YAML of a request, or the settings of an environment, folder or collection. */
export async function openSource({ root, path: asked }: Place): Promise<void> {
  const { path, text } = await engine.readSource({ root, path: asked });
  const name = nameAt({ root, path }) ?? stemOf(path);
  showPlace<SourceData>('collection-file', { root, path, name, text, base: text });
}

/** The name of what is at a path. A settings file goes by its folder's. */
function nameAt({ root, path }: Place): string | undefined {
  const view = useCollections.getState().views?.find((other) => other.root === root);
  const isSettings = YAML_EXTENSION.test(path) && ['collection', 'folder'].includes(kindOfFile(path));
  const item = isSettings ? parentOf(path) : path;
  return item === '' ? view?.name : view?.items.find((other) => other.path === item)?.name;
}

/** Brings the titles of run and file tabs up to date with the collections. */
export function followNames(): void {
  for (const { id, data } of ['collection-file', 'collection-run'].flatMap(tabsOfKind<RunData | SourceData>)) {
    const name = nameAt(data) ?? data.name;
    if (name !== data.name) updateTab<RunData | SourceData>(id, { name });
  }
}
