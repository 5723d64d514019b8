import { diffArrays } from 'diff';
import { Document, isAlias, isMap, isScalar, isSeq, visit, type ScalarTag, type ToStringOptions } from 'yaml';
import { ExactNumber, isJsonObject } from '../json/json';
import { readYaml } from './read-yaml';
import { sameJson } from './same-json';

const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: (digits) => digits,
  stringify: ({ value }) => String(value),
};

const STYLE: ToStringOptions = { lineWidth: 0, flowCollectionPadding: false };
const NODES = { aliasDuplicateObjects: false };

export function writeYaml(value: object): string {
  return new Document(value, { customTags: (tags) => [EXACT_NUMBER, ...tags], ...NODES }).toString(STYLE);
}

/**
 * Applies to a file what changed from `before` to `after`. Comments, unknown keys, line endings and the layout of all
 * other lines stay as they are.
 */
export function patchYaml(written: string, file: string, before: object, after: object): string {
  if (sameJson(before, after)) return written;
  const text = written.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const { document } = readYaml(text, file);
  document.schema.tags = [EXACT_NUMBER, ...document.schema.tags];
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'number' && node.source) node.value = new ExactNumber(node.source);
    },
    Map(_key, node) {
      const source = text.slice(node.range?.[0], node.range?.[1]);
      return /^\{\{[^{}\n]+\}\}$/.test(source)
        ? Object.assign(document.createNode(source), { comment: node.comment })
        : undefined;
    },
  });
  const style = {
    ...STYLE,
    indent: /^\S.*\n( +)[^\s#-]/m.exec(text)?.[1]!.length ?? 2,
    indentSeq: !/^( *)[^\s#-].*:\n\1- /m.test(text.replace(/^ *(#.*)?\n/gm, '')),
  };
  const plain = document.toString(style);
  document.contents = patched(document, document.contents, before, after) as Document['contents'];
  const edited = document.toString(style);
  const merged = `${withOwnLayout(linesOf(text), linesOf(plain), linesOf(edited)).join('\n')}\n`;
  const result = means(merged, edited) ? merged : edited;
  const mark = written.startsWith('\uFEFF') ? '\uFEFF' : '';
  return mark + (written.includes('\r\n') ? result.replaceAll('\n', '\r\n') : result);
}

function patched(document: Document, node: unknown, before: unknown, after: unknown): unknown {
  if (sameJson(before, after)) return node;
  if (isAlias(node) || !node) return document.createNode(after, NODES);
  // What an anchor holds is copied into its aliases first, so that they do not change with it.
  if ((isMap(node) || isSeq(node) || isScalar(node)) && node.anchor) {
    const copy = (): unknown => Object.assign(node.clone(), { anchor: undefined });
    visit(document, { Alias: (_key, alias) => (alias.source === node.anchor ? (copy() as never) : undefined) });
  }
  if (isMap(node) && isJsonObject(after)) {
    const old = isJsonObject(before) ? before : {};
    if (node.items.length === 0) node.flow = false;
    const renamed = new Set<string>();
    const [oldNames, newNames] = [Object.keys(old), Object.keys(after)];
    for (const name of Object.keys({ ...old, ...after })) {
      if (renamed.has(name) || sameJson(old[name], after[name])) continue;
      const pair = node.items.find(({ key }) => String(key) === name);
      // A new key in the very place of one that went is that key renamed, and keeps its line and its comments.
      const heir = name in after ? undefined : newNames[oldNames.indexOf(name)];
      if (
        pair &&
        isScalar(pair.key) &&
        heir !== undefined &&
        !(heir in old) &&
        after[heir] !== undefined &&
        !node.has(heir)
      ) {
        pair.key.value = heir;
        pair.value = patched(document, pair.value, old[name], after[heir]);
        renamed.add(heir);
        continue;
      }
      if (after[name] === undefined) node.items = node.items.filter((other) => other !== pair);
      else if (pair) pair.value = patched(document, pair.value, old[name], after[name]);
      else node.items.push(document.createPair(name, after[name], NODES));
    }
    return node;
  }
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after) && before.length === node.items.length) {
    // An item that only moved takes its comments along. Any other is an edit of the one that was in its place.
    const free = new Set(before.keys());
    const moved = after.map((item) => [...free].find((index) => sameJson(before[index], item) && free.delete(index)));
    const items = node.items;
    node.items = after.map((item, at) => {
      const from = moved[at] ?? (free.has(at) ? at : -1);
      return patched(document, items[from], before[from], item);
    });
    return node;
  }
  const { comment, commentBefore, spaceBefore, type } = node as Record<string, unknown>;
  const keepsQuotes = typeof after === 'string' && !after.includes('\n') && String(type).startsWith('QUOTE');
  const kept = { comment, commentBefore, spaceBefore, ...(keepsQuotes && { type }) };
  return Object.assign(document.createNode(after, NODES), kept);
}

/** `edited`, with the user's own lines wherever it does not differ from `plain`, which is `own` as YAML writes it. */
function withOwnLayout(ownLines: string[], plainLines: string[], edited: string[]): string[] {
  // One blank line looks like any other, so none may tie the two texts together.
  const bare = (lines: string[], blank: string): string[] => lines.map((line) => line.replace(/[\s'"]/g, '') || blank);
  const blocks: { length: number; lines: string[]; differs?: boolean }[] = [];
  let next = 0;
  for (const { added, removed, count } of diffArrays(bare(plainLines, ''), bare(ownLines, ' '))) {
    const lines = removed ? [] : ownLines.slice(next, (next += count));
    if (!added && !removed) for (const line of lines) blocks.push({ length: 1, lines: [line] });
    else {
      if (!blocks.at(-1)?.differs) blocks.push({ length: 0, lines: [], differs: true });
      blocks.at(-1)!.length += removed ? count : 0;
      blocks.at(-1)!.lines.push(...lines);
    }
  }

  const fates: { inserted: string[]; kept: string[] }[] = [];
  let inserted: string[] = [];
  for (const { added, removed, value } of diffArrays(plainLines, edited)) {
    if (added) inserted = value;
    else for (const line of value) fates.push({ inserted: inserted.splice(0), kept: removed ? [] : [line] });
  }
  // A new line is indented as the user indented its neighbours.
  const shifts: number[] = [];
  const shifted = (line: string): string => {
    const indent = line.search(/\S/);
    const shift = shifts.slice(0, indent + 1).findLast((known) => known !== undefined) ?? 0;
    return indent < 0 ? line : ' '.repeat(Math.max(0, indent + shift)) + line.slice(indent);
  };
  next = 0;
  const lines = blocks.flatMap((block) => {
    const indent = plainLines[next]?.search(/\S/) ?? -1;
    const mine = fates.slice(next, (next += block.length));
    const touched = mine.some((fate, index) => fate.kept.length === 0 || (index > 0 && fate.inserted.length > 0));
    const written = touched
      ? mine.flatMap((fate) => [...fate.inserted, ...fate.kept]).map(shifted)
      : [...(mine[0]?.inserted ?? []).map(shifted), ...block.lines];
    if (!block.differs && indent >= 0) {
      shifts.length = indent;
      shifts.push(block.lines[0]!.search(/\S/) - indent);
    }
    return written;
  });
  return [...lines, ...inserted.map(shifted)];
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}

function means(text: string, reference: string): boolean {
  try {
    return sameJson(readYaml(text, '').json, readYaml(reference, '').json);
  } catch {
    return false;
  }
}
