import { pointerKeys, pointerStep } from '../json/pointer';
import { lastUpTo } from '../sorted';
import type { JsonNode } from './json-reader';

/** The rows of a JSON tree: every node but those inside a collapsed one. Its cost grows with the collapsed nodes only. */
export class JsonOutline {
  readonly count: number;
  private readonly gaps: { node: number; row: number; end: number }[] = [];

  constructor(nodes: readonly JsonNode[], collapsed: ReadonlySet<number>, length = nodes.length) {
    let hidden = 0;
    let end = 0;
    for (const node of Uint32Array.from(collapsed).toSorted()) {
      if (node < end) continue;
      end = Math.min(nodes[node]!.end, length);
      this.gaps.push({ node, row: node - hidden, end });
      hidden += end - node - 1;
    }
    this.count = length - hidden;
  }

  nodeAt(row: number): number {
    const gap = lastUpTo(this.gaps, row - 1, (each) => each.row);
    return gap ? gap.end + row - gap.row - 1 : row;
  }

  /** A hidden node has the row of its collapsed ancestor. */
  rowOf(node: number): number {
    const gap = lastUpTo(this.gaps, node - 1, (each) => each.node);
    return gap ? gap.row + Math.max(node - gap.end + 1, 0) : node;
  }
}

/** The children of a node, or the roots for -1. */
export function* childrenOf(nodes: readonly JsonNode[], parent: number): Generator<number> {
  const end = Math.min(nodes[parent]?.end ?? Infinity, nodes.length);
  for (let child = parent + 1; child < end; child = nodes[child]!.end) yield child;
}

/** RFC 6901. A pointer to a missing field gives the nearest node above it, and a repeated name its last value. */
export function findPointer(nodes: readonly JsonNode[], pointer: string): { node: number; exact: boolean } {
  let node = 0;
  for (const key of pointerKeys(pointer)) {
    const child = [...childrenOf(nodes, node)].findLast((index) => String(nodes[index]!.key) === key);
    if (child === undefined) return { node, exact: false };
    node = child;
  }
  return { node, exact: true };
}

export function pointerOf(nodes: readonly JsonNode[], index: number): string {
  const { parent, key } = nodes[index]!;
  return parent < 0 ? '' : pointerOf(nodes, parent) + pointerStep(String(key));
}

/** A node as indented JSON, with its numbers, order and repeated names as they came. */
export function printNode(nodes: readonly JsonNode[], index: number, indent = ''): string {
  const { type, text } = nodes[index]!;
  if (type === 'string') return JSON.stringify(text);
  if (type !== 'object' && type !== 'array') return text;
  const members = [...childrenOf(nodes, index)].map((child) => {
    const name = type === 'object' ? `${JSON.stringify(nodes[child]!.key)}: ` : '';
    return `\n${indent}  ${name}${printNode(nodes, child, `${indent}  `)}`;
  });
  const body = members.length > 0 ? `${members.join(',')}\n${indent}` : '';
  return type === 'object' ? `{${body}}` : `[${body}]`;
}
