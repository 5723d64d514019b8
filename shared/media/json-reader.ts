import { formatCount } from '../format';

const MAX_JSON_VALUES = 1_000_000;
export const MAX_JSON_DEPTH = 500;

export interface JsonNode {
  type: 'object' | 'array' | 'string' | 'number' | 'literal';
  /** A member's name, or the position in an array or among the roots. */
  key: string | number;
  /** A scalar's value. A number keeps its spelling. */
  text: string;
  depth: number;
  /** Index of the parent, or -1. */
  parent: number;
  children: number;
  /** Index just past the last descendant. Infinity until the closing bracket arrives. */
  end: number;
}

type Expected = 'value' | 'value-or-close' | 'key' | 'key-or-close' | 'colon' | 'comma-or-close';

const WORD = /[\w.+-]*/y;
const QUOTE_OR_ESCAPE = /["\\]/g;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const MISTAKES: Record<string, string> = {
  '/': 'JSON has no comments',
  '`': 'a Markdown code fence surrounds it',
  "'": 'strings need double quotes',
};
const EXPECTATIONS: Record<Expected, string> = {
  value: 'a value',
  'value-or-close': 'a value',
  key: 'a name in double quotes',
  'key-or-close': 'a name in double quotes',
  colon: 'a colon',
  'comma-or-close': 'a comma or a closing bracket',
};

/**
 * Reads JSON, or a sequence of JSON values, as it arrives, into a list in document order. Unlike `JSON.parse` it
 * shows half a document, and keeps what an inspector must: the order of members, repeated names and digits.
 */
export class JsonReader {
  readonly nodes: JsonNode[] = [];
  roots = 0;
  /** Why reading stopped, if the text is not JSON. */
  error?: string;
  /** Why reading stopped, if a limit was reached. */
  limit?: string;
  private open = -1;
  private expected: Expected = 'value';
  private key = '';
  private line = 1;
  private string?: string;
  private escaped = false;
  private word = '';

  push(text: string): void {
    let at = 0;
    while (at < text.length && !this.error && !this.limit) {
      if (this.string !== undefined) at = this.readString(text, at);
      else if (this.word) at = this.readWord(text, at);
      else at = this.readToken(text, at);
    }
  }

  /** A root such as `42`, which only the end of the text would close. */
  get lastWord(): JsonNode | undefined {
    const type = this.open < 0 ? typeOfWord(this.word) : undefined;
    return type && { type, key: this.roots, text: this.word, depth: 0, parent: -1, children: 0, end: 0 };
  }

  get unfinished(): boolean {
    return this.open >= 0 || this.string !== undefined || (this.word !== '' && !this.lastWord);
  }

  private readToken(text: string, at: number): number {
    const char = text[at]!;
    const { expected } = this;
    const parent = this.nodes[this.open];
    const takesValue = expected === 'value' || expected === 'value-or-close';
    if (char === '\n') this.line++;
    else if (char === ' ' || char === '\t' || char === '\r') return at + 1;
    else if (char === '"' && expected !== 'colon' && expected !== 'comma-or-close') this.string = '';
    else if (char === ':' && expected === 'colon') this.expected = 'value';
    else if (char === ',' && expected === 'comma-or-close') this.expected = parent?.type === 'object' ? 'key' : 'value';
    else if (takesValue && (char === '{' || char === '[')) this.add(char === '{' ? 'object' : 'array', '');
    else if (takesValue && /[\w-]/.test(char)) this.word = char;
    else if (parent && expected.endsWith('close') && char === (parent.type === 'object' ? '}' : ']'))
      this.close(parent);
    else if (char in MISTAKES) this.fail(MISTAKES[char]!);
    else if (this.closesAfterComma(char)) this.fail('a comma stands before the closing bracket');
    else this.fail(`expected ${EXPECTATIONS[expected]} but found “${char}”`);
    return at + 1;
  }

  private closesAfterComma(char: string): boolean {
    if (this.expected === 'key') return char === '}';
    return this.expected === 'value' && char === ']' && this.nodes[this.open]?.type === 'array';
  }

  private readWord(text: string, at: number): number {
    WORD.lastIndex = at;
    const more = WORD.exec(text)![0];
    this.word += more;
    if (at + more.length === text.length) return text.length;
    const type = typeOfWord(this.word);
    if (type) this.add(type, this.word);
    else this.fail(`“${this.word.slice(0, 40)}” is not a JSON value`);
    this.word = '';
    return at + more.length;
  }

  private readString(text: string, from: number): number {
    QUOTE_OR_ESCAPE.lastIndex = this.escaped ? from + 1 : from;
    this.escaped = false;
    for (let match = QUOTE_OR_ESCAPE.exec(text); match; match = QUOTE_OR_ESCAPE.exec(text)) {
      if (match[0] === '"') {
        this.endString(this.string + text.slice(from, match.index));
        return match.index + 1;
      }
      this.escaped = QUOTE_OR_ESCAPE.lastIndex++ === text.length;
    }
    this.string += text.slice(from);
    return text.length;
  }

  private endString(source: string): void {
    this.string = undefined;
    let value: string;
    try {
      value = JSON.parse(`"${source}"`) as string;
    } catch {
      return this.fail('a string holds a bad escape, or a line break or other control character');
    }
    if (this.expected.startsWith('value')) return this.add('string', value);
    this.key = value;
    this.expected = 'colon';
  }

  private add(type: JsonNode['type'], text: string): void {
    const index = this.nodes.length;
    const parent = this.nodes[this.open];
    const depth = parent ? parent.depth + 1 : 0;
    if (index === MAX_JSON_VALUES) this.limit = `Only the first ${formatCount(MAX_JSON_VALUES)} values are shown.`;
    if (depth > MAX_JSON_DEPTH) this.limit = `The tree stops where nesting passes ${MAX_JSON_DEPTH} levels.`;
    if (this.limit) return;
    const position = parent ? parent.children++ : this.roots++;
    const opens = type === 'object' || type === 'array';
    const key = parent?.type === 'object' ? this.key : position;
    this.nodes.push({ type, key, text, depth, parent: this.open, children: 0, end: opens ? Infinity : index + 1 });
    if (opens) this.open = index;
    if (opens) this.expected = type === 'object' ? 'key-or-close' : 'value-or-close';
    else this.expected = parent ? 'comma-or-close' : 'value';
  }

  private close(node: JsonNode): void {
    node.end = this.nodes.length;
    this.open = node.parent;
    this.expected = node.parent < 0 ? 'value' : 'comma-or-close';
  }

  private fail(reason: string): void {
    this.error = `line ${formatCount(this.line)}: ${reason}`;
  }
}

function typeOfWord(word: string): 'number' | 'literal' | undefined {
  if (word === 'true' || word === 'false' || word === 'null') return 'literal';
  return NUMBER.test(word) ? 'number' : undefined;
}
