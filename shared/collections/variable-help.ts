import type { VariableView } from '../api/collections';

export function valueLabel(variable: VariableView | undefined): string {
  if (!variable?.set) return 'no value';
  return variable.value === undefined ? '••••••' : variable.value || 'empty';
}

export function sourceLabel(variable: VariableView | undefined): string {
  return variable?.source ?? 'Set it in an environment, or capture it.';
}

/** The part of a name that is typed before the caret, and where the text that a completion replaces ends. */
export function nameBeingTyped(text: string, caret: number): { begun: string; end: number } | undefined {
  const begun = /\{\{ *([^{}\s"']*)$/.exec(text.slice(Math.max(0, caret - 100), caret))?.[1];
  const rest = /^[^{}\s"']* *\}\}/.exec(text.slice(caret, caret + 110))?.[0] ?? '';
  return begun === undefined ? undefined : { begun, end: caret + rest.length };
}
