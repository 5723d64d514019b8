import { activateTab, openTab, tabsOfKind } from '../app/tab-store';
import { engine, type Place } from './collection-store';

export interface SourceData extends Place {
  text: string;
  /** Stands in for `text` while that would hold a credential. A member with such a name is stored encrypted. */
  textWithSecret?: string;
  /** A file that has a form shows that, unless the user chose this. */
  asYaml?: boolean;
  /** The file when the text last matched it. */
  base: string;
}

export interface RunData extends Place {
  name: string;
  matrix?: boolean;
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
  showPlace<SourceData>('collection-file', { root, path, text, base: text });
}
