import { ClipboardCopy, GitCompareArrows, Share } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXPORT_FORMATS, type ExportFormat } from '../../shared/traces/trace';
import { useCommand } from '../app/commands';
import { Button, Menu, type MenuAction } from '../ui';
import { FORMATS } from './formats';

export function actionsFor(recordingId: string): Record<'export' | 'copy' | 'compare', MenuAction> {
  return {
    export: { label: 'Export…', icon: Share, run: () => exportAs(recordingId) },
    copy: {
      label: 'Copy bug report',
      icon: ClipboardCopy,
      run: async () => (await import('./export-dialog')).copyBugReport({ recordingIds: [recordingId] }),
    },
    compare: {
      label: 'Compare with…',
      icon: GitCompareArrows,
      run: async () => (await import('./compare-picker')).pickAndCompare(recordingId),
    },
  };
}

async function exportAs(recordingId: string, format?: ExportFormat): Promise<void> {
  await (await import('./export-dialog')).showExportDialog({ recordingIds: [recordingId], format });
}

export function ExportMenu({ recordingId }: { recordingId: string }): ReactNode {
  const actions = actionsFor(recordingId);
  useCommand('trace.export', actions.export.run);
  useCommand('trace.copy', actions.copy.run);
  useCommand('trace.compare', actions.compare.run);
  const formats = EXPORT_FORMATS.map((format) => ({
    label: `${FORMATS[format].label}…`,
    icon: FORMATS[format].icon,
    hint: `.${format}`,
    run: () => exportAs(recordingId, format),
  }));
  return (
    <Menu items={[...formats, 'separator', actions.copy, actions.compare]}>
      <Button size="small" icon={Share} title="Export this recording">
        Export
      </Button>
    </Menu>
  );
}
