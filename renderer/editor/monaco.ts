import * as monaco from 'monaco-editor/editor';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeEditor/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/diffEditor/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/format/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/readOnlyMessage/register';
import 'monaco-editor/features/snippet/register';
import 'monaco-editor/features/unicodeHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
// The JSON mode loads this later, and any feature that it registers after the first editor exists cannot start.
import 'monaco-editor/internal/common/workers';
import 'monaco-editor/languages/definitions/yaml/register';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';
import { followAppTheme, monoFont } from './editor-theme';

export { monaco };

self.MonacoEnvironment = { getWorker: (_id, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()) };
followAppTheme(monaco.editor);
void document.fonts.load(`12px ${monoFont()}`).then(() => monaco.editor.remeasureFonts());

export const EDITOR_OPTIONS: monaco.editor.IEditorOptions = {
  automaticLayout: true,
  fontFamily: monoFont(),
  fontSize: 12,
  lineHeight: 19,
  lineNumbersMinChars: 3,
  padding: { top: 8, bottom: 8 },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  renderLineHighlight: 'none',
  bracketPairColorization: { enabled: false },
  fixedOverflowWidgets: true,
  contextmenu: false,
  links: false,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  quickSuggestions: { strings: true, other: true },
  unicodeHighlight: { ambiguousCharacters: false },
  // Tab moves on to the next control. Ctrl+] and Ctrl+[ indent.
  tabFocusMode: true,
};

const schemaFolders = new Map<object, string>();
let models = 0;

/** Each schema has a folder, so the JSON worker restarts once per schema rather than once per model. */
function folderFor(schema: object): string {
  if (!schemaFolders.has(schema)) {
    schemaFolders.set(schema, `schema-${schemaFolders.size}`);
    declareSchemas();
  }
  return schemaFolders.get(schema)!;
}

function declareSchemas(): void {
  jsonDefaults.setDiagnosticsOptions({
    validate: true,
    comments: 'error',
    trailingCommas: 'error',
    // A `$schema` in an agent's JSON must not cause a request.
    enableSchemaRequest: false,
    schemaRequest: 'ignore',
    schemas: [...schemaFolders].map(([schema, folder]) => ({
      uri: `lens://schemas/${folder}`,
      fileMatch: [`**/${folder}/*`],
      schema,
    })),
  });
}
declareSchemas();

export function createModel(text: string, language: string, schema?: object): monaco.editor.ITextModel {
  const uri = monaco.Uri.parse(`lens://models/${schema ? folderFor(schema) : 'plain'}/${models++}`);
  const model = monaco.editor.createModel(text, language, uri);
  model.updateOptions({
    tabSize: 2,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}
