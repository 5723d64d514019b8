import { split } from 'shlex';
import { messageOf, UserError } from '../user-error';

const EXPANSION = String.raw`\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)[^{}]{0,200}\}|\( *([A-Za-z_]\w{0,99})[^()]{0,200}\))`;
const IN_DOUBLE_QUOTES = new RegExp(String.raw`\\[^]|${EXPANSION}`, 'g');
const PIECE = new RegExp(
  [
    String.raw`(?<literal>'[^']*'?|\$'(?:[^'\\]+|\\[^])*'?)`,
    String.raw`(?<quoted>"(?:[^"\\]+|\\[^])*"?)`,
    // A line break after a backslash is often lost on the way, and PowerShell has a backtick there.
    String.raw`(?<gap>(?<=\s)\\ |[\`](?=\n)|\u00a0|(?<!\S)#.*)`,
    String.raw`(?<joint>\\[ \t]*\n)`,
    String.raw`(?<end>(?:(?<=\s)\d)?[|<>][^]*|(?:(?<=\s)[;&]|[;&](?=[\s&]|$))[^]*)`,
    String.raw`(?<typeset>[“”‘’]|(?<=\s)[–—])`,
    String.raw`\\[^]|${EXPANSION}`,
  ].join('|'),
  'g',
);

/**
 * The words of the first command in a text, as a POSIX shell reads them. What the shell would fill in, `$TOKEN` or
 * `$(token …)`, becomes a `{{variable}}`, which stops the request until it has a value.
 */
export function shellWords(pasted: string): string[] {
  const text = pasted
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t]*```\w*$/gm, '')
    .replace(/^\s*[$>] /, '');
  const plain = text.replace(PIECE, (piece, ...rest) => {
    const { literal, quoted, gap, joint, end, typeset } = rest.at(-1) as Record<string, string | undefined>;
    if (typeset) throw new UserError(`The command has ${typeset} where a plain quote or hyphen belongs.`, 'usage');
    if (gap || end) return ' ';
    if (joint) return '';
    return (
      literal ??
      piece.replace(IN_DOUBLE_QUOTES, (part, name, braced, command) => {
        if (part.startsWith('$')) return `{{${name ?? braced ?? command}}}`;
        if (quoted && part === '\\\n') return '';
        return quoted && /[$`]/.test(part) ? part.slice(1) : part;
      })
    );
  });
  try {
    return split(plain);
  } catch (error) {
    throw new UserError(`The command cannot be read: ${messageOf(error)}.`, 'usage');
  }
}
