import { ClipboardCopy, GitCompareArrows, Share } from 'lucide-react';
import { lazy } from 'react';
import { delegated } from '../app/commands';
import { tabKind, type Feature } from '../app/feature';
import { actionsFor, ExportMenu } from './export-menu';
import type { ComparisonData } from './open-comparison';
import { openTrace, TRACE_EXTENSIONS } from './open-trace';

export const feature: Feature = {
  tabKinds: [
    tabKind<ComparisonData>({
      kind: 'comparison',
      icon: GitCompareArrows,
      component: lazy(() => import('./comparison-tab')),
      title: () => 'Comparison',
    }),
  ],
  commands: [
    delegated({ id: 'trace.export', title: 'Export…', icon: Share, shortcut: 'Mod+E', menu: 'File' }),
    delegated({ id: 'trace.copy', title: 'Copy bug report', icon: ClipboardCopy, menu: 'File' }),
    delegated({ id: 'trace.compare', title: 'Compare with…', icon: GitCompareArrows, menu: 'File' }),
  ],
  recordingActions: [{ id: 'export', order: 80, component: ExportMenu }],
  fileHandlers: [{ extensions: TRACE_EXTENSIONS, open: openTrace }],
  historyMenu: ({ id }) => Object.values(actionsFor(id)),
};
