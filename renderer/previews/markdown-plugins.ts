import type { Element, Root as HtmlRoot } from 'hast';
import type { FootnoteDefinition, FootnoteReference, Nodes, Parents, Root, RootContent } from 'mdast';
import type { Options } from 'react-markdown';
import remarkBreaks from 'remark-breaks';
import remarkGfm from 'remark-gfm';
import { splitInvisible } from '../ui/split-invisible';

// These would eat the backslash of a path, an entity's spelling, an indent and a line of dashes.
const OFF_WHEN_GUESSED = ['characterEscape', 'characterReference', 'codeIndented', 'setextUnderline'];

/** `guessed` text was never called Markdown. The first `borrowed` characters are definitions from other blocks. */
export function markdownPlugins(guessed: boolean, borrowed = 0): Pick<Options, 'remarkPlugins' | 'rehypePlugins'> {
  function keepEverything(this: { data(): object }): (tree: Root, file: { value: unknown }) => void {
    const data = this.data() as { micromarkExtensions?: unknown[] };
    (data.micromarkExtensions ??= []).push({ disable: { null: guessed ? OFF_WHEN_GUESSED : [] } });
    return (tree, file) => restore(tree, { source: String(file.value), guessed, borrowed });
  }
  return {
    remarkPlugins: [[remarkGfm, { singleTilde: false }], keepEverything, ...(guessed ? [remarkBreaks] : [])],
    rehypePlugins: [() => markInvisible],
  };
}

interface Context {
  source: string;
  guessed: boolean;
  borrowed: number;
}

/** Puts back as text what Markdown would hide or, in guessed text, change. */
function restore(parent: Parents, context: Context): void {
  (parent.children as RootContent[]) = parent.children.flatMap((node): RootContent[] => {
    const [start, end] = spanOf(node);
    const written = { type: 'text' as const, value: context.source.slice(start, end) };
    if (node.type === 'html') {
      const text = { type: 'text' as const, value: node.value };
      const isBlock = ['root', 'listItem', 'blockquote', 'footnoteDefinition'].includes(parent.type);
      return [isBlock ? { type: 'code', lang: 'html', value: node.value } : text];
    }
    if (node.type === 'definition' && start >= context.borrowed) {
      return [node, { type: 'paragraph', children: [written] }];
    }
    if (node.type === 'footnoteDefinition' && start < context.borrowed) return [];
    if (node.type === 'footnoteDefinition' || node.type === 'footnoteReference') {
      // In guessed text, `[^a-z]` is more likely a pattern.
      if (!context.guessed || /^\d+$/.test(node.identifier)) return [footnoteInPlace(node, context)];
      return [node.type === 'footnoteReference' ? written : { type: 'paragraph', children: [written] }];
    }
    if (context.guessed && isPlainMark(node, context.source)) return [written];
    if (context.guessed && node.type === 'listItem' && parent.type === 'list' && parent.ordered) {
      node.data = { hProperties: { value: String(parseInt(written.value, 10)) } };
    }
    // Cells beyond the header's would be dropped.
    if (node.type === 'table') {
      const columns = Math.max(...node.children.map((row) => row.children.length));
      node.align = Array.from({ length: columns }, (_, column) => node.align?.[column] ?? null);
    }
    if ('children' in node) restore(node, context);
    return [node];
  });
}

/** Keeps the author's label and place. Gathered at the end, a footnote that nothing calls would vanish. */
function footnoteInPlace(node: FootnoteDefinition | FootnoteReference, context: Context): RootContent {
  const children = [{ type: 'text' as const, value: node.label ?? node.identifier }];
  if (node.type === 'footnoteReference') return { type: 'emphasis', data: { hName: 'sup' }, children };
  restore(node, context);
  return {
    type: 'blockquote',
    data: { hName: 'div', hProperties: { role: 'note' } },
    children: [{ type: 'paragraph', data: { hName: 'sup' }, children }, ...node.children],
  };
}

/** Such as `__init__`, `2*3*4` and a glob. */
function isPlainMark(node: Nodes, source: string): boolean {
  if (node.type !== 'emphasis' && node.type !== 'strong') return false;
  const [start, end] = spanOf(node);
  const touches = /[\w/]/.test(source[start - 1] ?? '') || /[\w/]/.test(source[end] ?? '');
  return source[start] === '_' || touches || /^\*+[./]/.test(source.slice(start, start + 4));
}

function spanOf({ position }: Nodes): [start: number, end: number] {
  return [position?.start.offset ?? 0, position?.end.offset ?? 0];
}

/** Wraps text that holds invisible characters in `<data>`, which Markdown itself never makes. */
function markInvisible(parent: HtmlRoot | Element): void {
  parent.children.forEach((node, index) => {
    if (node.type === 'element' && node.tagName !== 'pre') markInvisible(node);
    if (node.type === 'text' && splitInvisible(node.value).some((piece) => piece.reveal)) {
      parent.children[index] = { type: 'element', tagName: 'data', properties: { value: node.value }, children: [] };
    }
  });
}
