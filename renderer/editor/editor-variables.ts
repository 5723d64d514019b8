import type { VariableView } from '../../shared/api/collections';
import { nameBeingTyped, sourceLabel, valueLabel } from '../../shared/collections/variable-help';
import { variablesIn } from '../../shared/collections/variables';
import { revealInvisible } from '../ui';
import styles from './editor.module.css';
import { monaco } from './monaco';

const offered = new WeakMap<monaco.editor.ITextModel, VariableView[]>();

function completions(model: monaco.editor.ITextModel, position: monaco.Position): monaco.languages.CompletionItem[] {
  const { lineNumber, column } = position;
  const typed = nameBeingTyped(model.getLineContent(lineNumber), column - 1);
  if (!typed) return [];
  const range = new monaco.Range(lineNumber, column - typed.begun.length, lineNumber, typed.end + 1);
  return (offered.get(model) ?? []).map((variable, index) => ({
    label: { label: variable.name, description: revealInvisible(valueLabel(variable)) },
    kind: monaco.languages.CompletionItemKind.Variable,
    insertText: `${variable.name}}}`,
    sortText: String(index).padStart(6, '0'),
    range,
  }));
}

monaco.languages.registerCompletionItemProvider(['json', 'yaml'], {
  triggerCharacters: ['{'],
  provideCompletionItems: (model, position) => ({ suggestions: completions(model, position) }),
});

/** A hover is Markdown, and a value may come from an agent. */
function asText(text: string): monaco.IMarkdownString {
  return { value: revealInvisible(text).replace(/[!-/:-@[-`{-~]/g, '\\$&') };
}

/** Marks each `{{variable}}`, shows its value on hover and completes its name. Returns the way to stop. */
export function showVariables(editor: monaco.editor.IStandaloneCodeEditor, variables: VariableView[]): () => void {
  const model = editor.getModel()!;
  const marks = editor.createDecorationsCollection();
  const mark = (): unknown =>
    marks.set(
      variablesIn(model.getValue()).map(({ name, start, end }) => {
        const variable = variables.find((other) => other.name === name);
        return {
          range: monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end)),
          options: {
            inlineClassName: variable?.set ? styles.variable : styles.unsetVariable,
            hoverMessage: [valueLabel(variable), sourceLabel(variable)].map(asText),
          },
        };
      }),
    );
  mark();
  const marking = model.onDidChangeContent(mark);
  offered.set(model, variables);
  // Variables are asked for at the first `{{`, so they come too late for that keystroke.
  if (editor.hasTextFocus() && completions(model, editor.getPosition()!).length > 0) {
    editor.trigger('variables', 'editor.action.triggerSuggest', {});
  }
  return () => {
    marking.dispose();
    marks.clear();
    offered.delete(model);
  };
}
