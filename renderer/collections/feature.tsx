import { Download, FileCode, FolderOpen, FolderPlus, Play, Save, Search, Terminal } from 'lucide-react';
import { lazy } from 'react';
import { kindOfFile } from '../../shared/collections/paths';
import { delegated } from '../app/commands';
import { tabKind, type Feature } from '../app/feature';
import { showSection } from '../app/layout-store';
import { activeTab, useTabs } from '../app/tab-store';
import { extendComposer } from '../composer/composer-extensions';
import type { RequestData } from '../composer/request-data';
import { host } from '../host/host';
import { attempt } from '../ui';
import { rowsOf } from './check-rows';
import { ChecksSection } from './checks-section';
import { currentCollection, refreshCollections, useCollections, type Place } from './collection-store';
import { EnvironmentPicker } from './environment-picker';
import { importFile, openCurl, pasteCurl, pickAndImport } from './exchange-dialogs';
import { FailedChecks } from './failed-checks';
import { InheritedHeaders } from './inherited';
import { newCollection, openFolder } from './item-actions';
import { followNames, type RunData, type SourceData } from './open-tabs';
import { prepareSaved } from './prepare-saved';
import { openRun, stopRun } from './run-store';
import { SaveButton } from './save-button';
import { saveConversation } from './save-dialog';
import { checksOf, isEdited, linkOf } from './saved-link';
import { followFiles, inTurn } from './saved-tabs';
import { MissingSecretAction } from './secrets-button';
import { CollectionActions, CollectionSection } from './sidebar-section';
import { judgeSentRequests } from './tab-verdicts';
import { VariableField } from './variable-field';

const RunTab = lazy(async () => ({ default: (await import('./run-tab')).RunTab }));
const SourceTab = lazy(async () => ({ default: (await import('./source-tab')).SourceTab }));

const FILE_TITLES = { collection: 'Settings', folder: 'Settings', environment: 'Environment', request: 'YAML' };

extendComposer({
  sections: [
    {
      id: 'checks',
      title: 'Checks',
      order: 45,
      Component: ChecksSection,
      count: (draft) => rowsOf(checksOf(draft)).length,
    },
  ],
  toolbarActions: [SaveButton],
  prepare: prepareSaved,
  isUnsaved: (draft) => isEdited(draft) || linkOf(draft)?.lost !== undefined,
  titleOf: (draft) => linkOf(draft)?.name,
  HeaderNote: InheritedHeaders,
  RefusalAction: MissingSecretAction,
  TextField: VariableField,
});

/** Reads the collections again, once more if they change meanwhile. */
function followCollections(): void {
  let waiting = false;
  const refresh = (): void => {
    if (waiting) return;
    waiting = true;
    void attempt(() =>
      inTurn(async () => {
        waiting = false;
        await refreshCollections();
        followNames();
        for (const { root } of useCollections.getState().views!) await followFiles(root);
      }),
    );
  };
  host.on('collectionChanged', refresh);
  // A network drive or a mounted folder sends no events.
  addEventListener('focus', refresh);
  refresh();
}

function followActiveTab(): void {
  useTabs.subscribe((tabs, before) => {
    if (tabs.activeId === before.activeId) return;
    const { kind = '', data } = activeTab(tabs) ?? {};
    const { draft } = (data ?? {}) as Partial<RequestData>;
    const place = kind.startsWith('collection-') ? (data as Place) : draft && linkOf(draft);
    if (place) useCollections.setState({ current: place.root });
  });
}

/** A curl command pasted into an address box, or where nothing takes text, becomes a request. */
function takePastedCurl(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain') ?? '';
  const box = (event.target as Element).closest?.('input, textarea, .monaco-editor, [role=dialog]');
  if (!/^\s*(\$ )?curl\s/.test(text) || (box && !/^(Agent URL|Address)$/.test(box.ariaLabel ?? ''))) return;
  event.preventDefault();
  void attempt(() => openCurl(text));
}

export const feature: Feature = {
  sidebarSections: [
    { id: 'collections', title: 'Collections', order: 50, component: CollectionSection, actions: CollectionActions },
  ],
  topBarItems: [{ id: 'environment', order: 40, component: EnvironmentPicker }],
  problemPanels: [{ id: 'checks', component: FailedChecks }],
  tabKinds: [
    tabKind<RunData>({
      kind: 'collection-run',
      component: RunTab,
      icon: Play,
      title: ({ data }) => `${data.name} · Run`,
      onClose: ({ id }) => stopRun(id),
    }),
    tabKind<SourceData>({
      kind: 'collection-file',
      component: SourceTab,
      icon: FileCode,
      title: ({ data }) => `${data.name} · ${FILE_TITLES[kindOfFile(data.path)]}`,
      unsaved: ({ data }) => (data.textWithSecret ?? data.text) !== data.base,
    }),
  ],
  commands: [
    delegated({ id: 'request.save', title: 'Save', icon: Save, shortcut: 'Mod+S', menu: 'File' }),
    delegated({ id: 'request.saveAs', title: 'Save request as…', shortcut: 'Mod+Shift+S', menu: 'File' }),
    delegated({ id: 'request.saveConversation', title: 'Save conversation…', menu: 'File' }),
    { id: 'collection.new', title: 'New collection…', icon: FolderPlus, menu: 'File', run: newCollection },
    { id: 'collection.open', title: 'Open a collection folder…', icon: FolderOpen, menu: 'File', run: openFolder },
    {
      id: 'collection.import',
      title: 'Import a collection or Postman file…',
      icon: Download,
      menu: 'File',
      run: pickAndImport,
    },
    { id: 'collection.curl', title: 'Paste a curl command…', icon: Terminal, menu: 'File', run: pasteCurl },
    {
      id: 'collection.run',
      title: 'Run the collection',
      icon: Play,
      menu: 'Request',
      enabled: () => currentCollection() !== undefined,
      run: () => openRun({ root: currentCollection()!.root, name: currentCollection()!.name, path: '', matrix: false }),
    },
    {
      id: 'collection.search',
      title: 'Search collections',
      icon: Search,
      menu: 'View',
      enabled: () => currentCollection() !== undefined,
      run: () => (showSection('collections', true), useCollections.setState({ search: '' })),
    },
  ],
  fileHandlers: [{ extensions: ['.a2acollection', '.postman_collection.json'], open: ({ path }) => importFile(path) }],
  historyMenu: ({ id, title }) => [{ label: 'Save conversation…', icon: Save, run: () => saveConversation(id, title) }],
  start() {
    followCollections();
    followActiveTab();
    judgeSentRequests();
    addEventListener('paste', takePastedCurl);
  },
};
