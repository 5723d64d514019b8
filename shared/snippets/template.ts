/** Text in which each secret is the name of an environment variable. */
export type Template = (string | { variable: string })[];

export function render(
  template: Template,
  text: (literal: string) => string,
  variable: (name: string) => string,
): string[] {
  return template
    .filter((piece) => piece !== '')
    .map((piece) => (typeof piece === 'string' ? text(piece) : variable(piece.variable)));
}

/** One word of a POSIX shell. `:?` stops the command when the variable is not set. */
export function shellWord(word: Template | string): string {
  if (typeof word === 'string' && /^[\w@%+=:,./-]+$/.test(word)) return word;
  const merged: Template = [];
  for (const piece of typeof word === 'string' ? [word] : word) {
    if (typeof piece === 'string' && typeof merged.at(-1) === 'string') merged.push(merged.pop() + piece);
    else merged.push(piece);
  }
  return (
    render(
      merged,
      (text) => `'${text.replaceAll("'", "'\\''")}'`,
      (name) => `"\${${name}:?}"`,
    ).join('') || "''"
  );
}

export function shellCommand(lines: (Template | string)[][]): string {
  return lines
    .filter((words) => words.length > 0)
    .map((words) => words.map(shellWord).join(' '))
    .join(' \\\n  ');
}

export function sizeOf(template: Template): number {
  return render(template, String, String).join('').length;
}
