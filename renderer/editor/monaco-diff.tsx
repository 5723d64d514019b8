import { useEffect, useRef, type ReactNode } from 'react';
import type { DiffViewProps } from './diff-view';
import styles from './editor.module.css';
import { createModel, EDITOR_OPTIONS, monaco } from './monaco';

export default function MonacoDiff({ before, after, label, language = 'json' }: DiffViewProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const editor = monaco.editor.createDiffEditor(container.current!, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      lineDecorationsWidth: 20,
      hideUnchangedRegions: { enabled: true },
      renderOverviewRuler: false,
      renderGutterMenu: false,
    });
    const models = { original: createModel(before, language), modified: createModel(after, language) };
    // Disposing of the editor would leave a comparison under way, which then throws. Disposing of this ends it.
    const comparison = editor.createViewModel(models);
    editor.setModel(comparison);
    // Monaco drops labels that are given at creation.
    const labels = { originalAriaLabel: `${label}, before`, modifiedAriaLabel: `${label}, after` };
    editor.updateOptions({ ...labels, readOnly: true });
    return () => {
      editor.dispose();
      comparison.dispose();
      models.original.dispose();
      models.modified.dispose();
    };
  }, [before, after, label, language]);

  return <div ref={container} className={styles.surface} />;
}
