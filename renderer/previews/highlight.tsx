import type { RootContent } from 'hast';
import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';
import { splitLines } from '../../shared/media/text-blocks';
import { UntrustedText } from '../ui';
import { drawPlainLines } from './text-lines';

const lowlight = createLowlight(common);
// Several grammars take quadratic time over a long word, such as base64.
const LONG_WORD = /(?<![\w+/-])[\w+/-]{400}/;

/** Each line of the code, with its ending. A language that the highlighter does not know stays plain. */
export function highlightLines(code: string, language?: string): ReactNode[] {
  if (!language || !lowlight.registered(language) || (language !== 'json' && LONG_WORD.test(code))) {
    return drawPlainLines(code);
  }
  const lines: ReactNode[][] = [[]];
  function visit(node: RootContent, token?: string): void {
    if (node.type === 'element') {
      const name = (node.properties.className as string[] | undefined)?.[0]?.replace('hljs-', '');
      for (const child of node.children) visit(child, name);
    }
    if (node.type !== 'text') return;
    for (const piece of splitLines(node.value)) {
      const line = lines.at(-1)!;
      line.push(
        <span key={line.length} data-token={token}>
          <UntrustedText text={piece} />
        </span>,
      );
      if (piece.endsWith('\n')) lines.push([]);
    }
  }
  for (const node of lowlight.highlight(language, code.replace(/\r\n?/g, '\n')).children) visit(node);
  return lines.filter((line) => line.length > 0);
}
