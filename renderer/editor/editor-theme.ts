import type { editor } from 'monaco-editor/editor';
import { useTheme } from '../ui';

const COLORS: Record<string, string> = {
  focusBorder: 'accent',
  'editor.background': 'bg',
  'editor.foreground': 'text',
  'editor.selectionBackground': 'accent-soft',
  'editor.inactiveSelectionBackground': 'accent-soft',
  'editorCursor.foreground': 'accent',
  'editorLineNumber.foreground': 'muted',
  'editorLineNumber.activeForeground': 'text',
  'editorIndentGuide.background1': 'border',
  'editorIndentGuide.activeBackground1': 'border-strong',
  'editorBracketMatch.background': 'neutral-soft',
  'editorBracketMatch.border': 'border-strong',
  'editorError.foreground': 'danger',
  'editorWarning.foreground': 'warning',
  'editorInfo.foreground': 'accent',
  'editorWidget.background': 'raised',
  'editorWidget.border': 'border-strong',
  'editorSuggestWidget.selectedBackground': 'accent-soft',
  'editorSuggestWidget.selectedForeground': 'text',
  'editorSuggestWidget.selectedIconForeground': 'text',
  'editorSuggestWidget.focusHighlightForeground': 'accent',
  'diffEditor.insertedLineBackground': 'success-soft',
  'diffEditor.removedLineBackground': 'danger-soft',
  // An underline in editor.module.css marks the changed characters, since a darker fill would take the contrast from their colours.
  'diffEditor.insertedTextBackground': 'success-soft',
  'diffEditor.removedTextBackground': 'danger-soft',
  'input.background': 'bg',
};

const TOKENS: Record<string, string> = {
  'string.key.json': 'accent',
  'string.value.json': 'success',
  'keyword.json': 'violet',
  'string.yaml': 'success',
  type: 'accent',
  keyword: 'violet',
  number: 'warning',
  comment: 'muted',
  delimiter: 'muted',
};

/** Monaco takes only hex colours, and a token is a `light-dark()` pair until it is used. */
function hexOf(token: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(--${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g)!.slice(0, 3);
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
}

export function monoFont(): string {
  return getComputedStyle(document.documentElement).getPropertyValue('--font-mono');
}

export function followAppTheme(api: typeof editor): void {
  const apply = (): void => {
    api.defineTheme('lens', {
      base: useTheme.getState().dark ? 'vs-dark' : 'vs',
      inherit: true,
      colors: Object.fromEntries(Object.entries(COLORS).map(([name, token]) => [name, hexOf(token)])),
      rules: Object.entries(TOKENS).map(([token, color]) => ({ token, foreground: hexOf(color) })),
    });
    api.setTheme('lens');
  };
  apply();
  useTheme.subscribe(apply);
}
