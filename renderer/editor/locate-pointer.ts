import type { Node } from 'jsonc-parser';
import { pointerKeys } from '../../shared/json/pointer';

export interface Span {
  start: number;
  end: number;
}

/** Where a JSON pointer stands in the text. A member that is missing is placed at its nearest ancestor. */
export function locatePointer(root: Node, pointer: string): Span {
  let node = root;
  for (const key of pointerKeys(pointer)) {
    const child = childOf(node, key);
    if (!child) break;
    node = child;
  }
  if (node.type !== 'object' && node.type !== 'array') return { start: node.offset, end: node.offset + node.length };
  // Underlining a whole object would hide every mark inside it.
  const key = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  return key ? { start: key.offset, end: key.offset + key.length } : { start: node.offset, end: node.offset + 1 };
}

function childOf(node: Node, key: string): Node | undefined {
  if (node.type === 'array') return node.children?.[Number(key)];
  return node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}
