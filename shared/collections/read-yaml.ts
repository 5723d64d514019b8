import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, Parser } from 'yaml';
import type { CST, Document, Scalar } from 'yaml';
import { JSON_NUMBER, parseJson, type Json, type JsonObject } from '../json/json';
import { FileError } from './problem';

export type Path = readonly PropertyKey[];

export interface Yaml {
  document: Document;
  json: JsonObject;
  /** An error that names the line of a member, or of its nearest parent. */
  errorAt(path: Path, message: string): FileError;
}

const MAX_DEPTH = 100;
const TOO_DEEP = `It is nested more than ${MAX_DEPTH} levels deep.`;
/** How much aliases may add to a file, in characters. */
const MAX_REPEATED = 1_000_000;
const LONE_VARIABLE = /^\{\{[^{}\n]+\}\}$/;

/** Reads a YAML mapping as JSON whose numbers keep their digits. */
export function readYaml(written: string, file: string): Yaml {
  // YAML counts a lone CR as a line break, but the library does not.
  const text = written.replace(/\r(?!\n)/g, '\n');
  const fail = (offset: number, message: string): FileError =>
    new FileError({ file, line: text.slice(0, offset).split('\n').length, message });
  const conflict = text.search(/^<{7} /m);
  if (conflict >= 0) throw fail(conflict, 'A merge conflict is not resolved yet.');
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    // The composer recurses, and V8 can abort the process when it runs out of stack.
    if (parser.stack.length > MAX_DEPTH) throw fail(parser.offset, TOO_DEEP);
  }
  // Its own search for repeated keys takes quadratic time.
  const documents = [...new Composer({ uniqueKeys: false }).compose([...tokens, ...parser.end()], true, text.length)];
  const document: Document = documents[0]!;
  const second = documents.slice(1).find(({ contents }) => !isEmpty(contents));
  if (second) throw fail(second.range[0], 'A second document starts here. Give each request a file of its own.');
  const [error] = document.errors;
  if (error) throw fail(error.pos[0], explain(error, text));

  let repeated = 0;
  const targets = new Map<unknown, unknown>();
  function convert(node: unknown, depth: number, alias?: number): Json {
    if (!isNode(node)) return null;
    const [start = 0, end = 0] = node.range ?? [];
    if (depth > MAX_DEPTH) throw fail(alias ?? start, TOO_DEEP);
    if (alias !== undefined && (repeated += isScalar(node) ? end - start + 1 : 8) > MAX_REPEATED) {
      throw fail(alias, 'Its aliases repeat more than a megabyte of text.');
    }
    if (node.anchor && !isAlias(node) && alias === undefined) targets.set(node.anchor, node);
    if (isAlias(node)) {
      if (!targets.has(node)) targets.set(node, targets.get(node.source));
      if (!targets.get(node)) throw fail(start, `*${node.source} is an alias without an anchor. Put text in quotes.`);
      return convert(targets.get(node), depth + 1, alias ?? start);
    }
    if (isScalar(node)) return scalarValue(node);
    if (isSeq(node)) return node.items.map((item) => convert(item, depth + 1, alias));
    // To YAML, an unquoted {{name}} is a mapping inside a mapping.
    if (node.flow && LONE_VARIABLE.test(text.slice(start, end))) return text.slice(start, end);
    let merged: [string, Json | undefined][] = [];
    const names = new Set<string>();
    const own = node.items.flatMap(({ key, value }): [string, Json][] => {
      const [name, member] = [String(convert(key, depth + 1, alias)), convert(value, depth + 1, alias)];
      if (names.has(name)) throw fail((key as Scalar).range?.[0] ?? start, `The key “${name}” is there twice.`);
      names.add(name);
      if (name !== '<<') return [[name, member]];
      merged = [member]
        .flat()
        .reverse()
        .flatMap((base) => Object.entries((base ?? {}) as JsonObject));
      return [];
    });
    return Object.fromEntries([...merged, ...own]);
  }

  const { contents } = document;
  const empty = isEmpty(contents);
  if (!empty && !isMap(contents)) throw fail(contents!.range?.[0] ?? 0, 'It must hold “key: value” lines.');
  const json = empty ? {} : (convert(contents, 0) as JsonObject);
  return { document, json, errorAt: (path, message) => fail(offsetOf(contents, path), message) };
}

function isEmpty(contents: unknown): boolean {
  return !contents || (isScalar(contents) && contents.value === null);
}

function scalarValue({ value, source = '' }: Scalar): Json {
  if (typeof value !== 'number') return typeof value === 'object' && value ? source : (value as Json);
  if (JSON_NUMBER.test(source)) return parseJson(source);
  // A postcode such as 01234 or a phone number such as +431 is text to whoever typed it.
  return /^-?\d*\.\d*$/.test(source) ? value : source;
}

function offsetOf(node: unknown, [step, ...rest]: Path, fallback = 0): number {
  if (step === undefined) return fallback;
  if (isSeq(node)) {
    const item = node.items[Number(step)];
    return isNode(item) ? offsetOf(item, rest, item.range?.[0]) : fallback;
  }
  const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  return isNode(pair?.key) ? offsetOf(pair.value, rest, pair.key.range?.[0]) : fallback;
}

function explain({ code, message, pos }: Document['errors'][number], text: string): string {
  const line = text.slice(text.lastIndexOf('\n', pos[0]) + 1).split('\n', 1)[0]!;
  if (line.startsWith('```')) return 'Remove the Markdown code fence.';
  if (/^\s*\u00a0|[:-]\u00a0/.test(line)) return 'A no-break space stands where YAML needs a plain space.';
  if (/: +\{\{/.test(line)) return 'Put a value that starts with {{ in quotes.';
  const hint =
    code === 'BLOCK_AS_IMPLICIT_KEY' ? ' Check the indentation, and put text that holds “: ” in quotes.' : '';
  return `${message}.${hint}`;
}
