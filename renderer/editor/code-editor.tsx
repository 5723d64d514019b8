import { lazy, type ReactNode } from 'react';
import { EditorFrame } from './editor-frame';

const MonacoEditor = lazy(() => import('./monaco-editor'));

export type EditorLanguage = 'json' | 'yaml' | 'plaintext';

export interface EditorMarker {
  pointer: string;
  level: 'error' | 'warning' | 'info';
  message: string;
}

export interface CodeEditorProps {
  value: string;
  onChange?: (value: string) => void;
  /** The accessible name. */
  label: string;
  language?: EditorLanguage;
  /** A JSON Schema for completion, hover help and validation. Pass the same object on every render. */
  schema?: object;
  /** Placed when the array changes, and then they move with the text. */
  markers?: EditorMarker[];
  /** Selected and scrolled to whenever this object changes. */
  reveal?: { pointer: string };
  readOnly?: boolean;
}

/** Fills its parent. Monaco is loaded when the first one is shown. */
export function CodeEditor(props: CodeEditorProps): ReactNode {
  return (
    <EditorFrame>
      <MonacoEditor {...props} />
    </EditorFrame>
  );
}
