import { Activity, Search } from 'lucide-react';
import { delegated } from '../app/commands';
import { tabKind, type Feature } from '../app/feature';
import type { RecordingTabData } from './open-recording';
import { VIEWS } from './pane-state';
import { RecordingTab } from './recording-tab';

export const feature: Feature = {
  tabKinds: [
    tabKind<RecordingTabData>({
      kind: 'recording',
      icon: Activity,
      component: RecordingTab,
      title: ({ data }) => data.title ?? 'Recording',
      recordingId: ({ data }) => data.recordingId,
    }),
  ],
  commands: [
    ...VIEWS.map(({ id, label }, index) =>
      delegated({ id: `recording.${id}`, title: `Show ${label}`, shortcut: `Mod+${index + 1}`, menu: 'View' }),
    ),
    delegated({
      id: 'recording.search',
      title: 'Search events',
      icon: Search,
      shortcut: 'Mod+F',
      yieldsToEditor: true,
      menu: 'View',
    }),
    delegated({ id: 'task.cancel', title: 'Cancel task', menu: 'Request' }),
    delegated({ id: 'task.get', title: 'Get task', menu: 'Request' }),
    delegated({ id: 'task.subscribe', title: 'Subscribe to task', menu: 'Request' }),
  ],
};
