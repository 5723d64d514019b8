import { parseTree } from 'jsonc-parser';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { useVariables } from '../collections/use-variables';
import type { CodeEditorProps, EditorMarker } from './code-editor';
import { showVariables } from './editor-variables';
import { locatePointer } from './locate-pointer';
import styles from './editor.module.css';
import { createModel, EDITOR_OPTIONS, monaco } from './monaco';

const SEVERITIES: Record<EditorMarker['level'], monaco.MarkerSeverity> = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
};

// Ctrl+Enter sends and Ctrl+K opens the palette, in an editor as everywhere else.
monaco.editor.addKeybindingRules(
  [monaco.KeyCode.Enter, monaco.KeyCode.KeyK].map((key) => ({
    keybinding: monaco.KeyMod.CtrlCmd | key,
    command: null,
  })),
);

function rangesOf(model: monaco.editor.ITextModel, pointers: string[]): monaco.Range[] {
  const root = parseTree(model.getValue());
  return pointers.map((pointer) => {
    const { start, end } = root ? locatePointer(root, pointer) : { start: 0, end: 1 };
    return monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
  });
}

export default function MonacoEditor(props: CodeEditorProps): ReactNode {
  const { value, label, language = 'json', schema, markers, reveal, readOnly = false } = props;
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<monaco.editor.IStandaloneCodeEditor>();
  /** What the model holds, as the parent knows it. Monaco may have evened out its line endings. */
  const shown = useRef(value);
  const replacing = useRef(false);
  /** Typed text that the parent has yet to hand back. Writing it to the model would undo later keystrokes. */
  const echoes = useRef<string[]>([]);

  const currentValue = useEffectEvent(() => value);
  const report = useEffectEvent((text: string) => props.onChange?.(text));

  useEffect(() => {
    shown.current = currentValue();
    const model = createModel(shown.current, language, schema);
    const created = monaco.editor.create(container.current!, { ...EDITOR_OPTIONS, model, wordBasedSuggestions: 'off' });
    model.onDidChangeContent(() => {
      if (replacing.current) return;
      shown.current = model.getValue();
      echoes.current.push(shown.current);
      report(shown.current);
    });
    setEditor(created);
    return () => {
      created.dispose();
      model.dispose();
    };
  }, [language, schema]);

  useEffect(() => {
    editor?.updateOptions({ readOnly, ariaLabel: label, renderValidationDecorations: 'on' });
  }, [editor, readOnly, label]);

  useEffect(() => {
    const model = editor?.getModel();
    const echo = echoes.current.indexOf(value);
    echoes.current = echo < 0 ? [] : echoes.current.slice(echo + 1);
    if (!model || echo >= 0 || value === shown.current) return;
    shown.current = value;
    replacing.current = true;
    // An edit rather than setValue, so that it can be undone.
    model.pushStackElement();
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text: value }], () => null);
    model.pushStackElement();
    replacing.current = false;
  }, [editor, value]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!model) return;
    const ranges = markers?.length
      ? rangesOf(
          model,
          markers.map(({ pointer }) => pointer),
        )
      : [];
    monaco.editor.setModelMarkers(
      model,
      'lens',
      (markers ?? []).map(({ level, message }, index) => ({ ...ranges[index]!, severity: SEVERITIES[level], message })),
    );
  }, [editor, markers]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model || !reveal) return;
    const [range] = rangesOf(model, [reveal.pointer]);
    editor.setSelection(range!);
    editor.revealRangeInCenter(range!);
  }, [editor, reveal]);

  const { variables } = useVariables(readOnly ? '' : value);
  useEffect(
    () => (variables && editor?.getModel() ? showVariables(editor, variables) : undefined),
    [editor, variables],
  );

  return <div ref={container} className={styles.surface} />;
}
