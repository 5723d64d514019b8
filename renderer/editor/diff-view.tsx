import { lazy, type ReactNode } from 'react';
import type { EditorLanguage } from './code-editor';
import { EditorFrame } from './editor-frame';

const MonacoDiff = lazy(() => import('./monaco-diff'));

export interface DiffViewProps {
  before: string;
  after: string;
  label: string;
  language?: EditorLanguage;
}

/** Fills its parent: side by side when there is room, inline otherwise. */
export function DiffView(props: DiffViewProps): ReactNode {
  return (
    <EditorFrame>
      <MonacoDiff {...props} />
    </EditorFrame>
  );
}
